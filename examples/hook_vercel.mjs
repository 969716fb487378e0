// Stops a call with a wrong time before it runs, in the Vercel AI SDK.
import { openai } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs, tool } from "ai";
import { check } from "nowline";

const createEvent = tool({
  inputSchema: jsonSchema({ type: "object", properties: { start: { type: "string" } } }),
  execute(input, { messages }) {
    const toolCalls = [{ name: "create_event", arguments: input }];
    const { ok, findings } = check({ messages, toolCalls, timeZone: "Asia/Shanghai" });
    if (!ok) {
      throw new Error(findings[0].message);
    }
    console.log("Booked", input.start);
    return "done";
  },
});

await generateText({
  model: openai.chat("gpt-4o-mini"),
  tools: { create_event: createEvent },
  stopWhen: stepCountIs(5),
  prompt: "Book lunch on March 27, 2099 at 1pm.",
});
