// Three turns on three days with the Vercel AI SDK, which sends earlier replies as references.
import process from "node:process";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, jsonSchema, stepCountIs, streamText, tool } from "ai";

const [url, mode, check] = process.argv.slice(2);
const model = createOpenAI({ baseURL: `${url}/v1`, apiKey: "key" }).responses("scripted");
const tools = {
  book: tool({ inputSchema: jsonSchema({ type: "object" }), execute: async () => "done" }),
};

const messages = [];
for (const [day, content] of [
  [22, "Book lunch on March 27, 2099 at 1pm."],
  [23, "Thanks."],
  [24, "Goodbye."],
]) {
  messages.push({ role: "user", content });
  const headers = {
    "x-nowline-as-of": `2026-03-${day}T12:00:00Z`,
    "x-nowline-time-zone": "Asia/Shanghai",
    "x-nowline-check": check,
  };
  const options = { model, messages, tools, headers, maxRetries: 0, stopWhen: stepCountIs(3) };
  const result = await (mode === "streamed" ? streamText : generateText)(options);
  messages.push(...(await result.response).messages);
}
