// One streamed turn with a tool under `block`: held.mjs UPSTREAM chat|responses
import { createOpenAI } from "@ai-sdk/openai";
import { jsonSchema, streamText, tool } from "ai";

import { wrapFetch } from "../../bindings/node/lib/index.mjs";

const [baseURL, protocol] = process.argv.slice(2);
const provider = createOpenAI({ baseURL, apiKey: "key", fetch: wrapFetch({ check: "block" }) });
const result = streamText({
  model: provider[protocol]("scripted"),
  tools: { book: tool({ inputSchema: jsonSchema({ type: "object" }) }) },
  prompt: "Book lunch on March 27, 2099 at 1pm.",
});
const calls = await result.toolCalls;
console.log(JSON.stringify([await result.text, calls.map((call) => call.input.start)]));
