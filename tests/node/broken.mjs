// One call through wrapFetch, which may not end well: broken.mjs UPSTREAM chat|anthropic plain|streamed|stopped
import { Nowline } from "../../bindings/node/lib/index.mjs";

const [baseURL, protocol, mode] = process.argv.slice(2);
const options = { baseURL, apiKey: "key", maxRetries: 0, fetch: new Nowline().wrapFetch() };
const { default: Client } = await import(protocol === "chat" ? "openai" : "@anthropic-ai/sdk");
const route =
  protocol === "chat"
    ? new Client(options).chat.completions
    : new Client({ ...options, baseURL: baseURL.replace("/v1", "") }).messages;

try {
  const reply = await route.create({
    model: "scripted",
    messages: [{ role: "user", content: "Tell a story" }],
    max_tokens: 100,
    stream: mode !== "plain",
  });
  for await (const event of mode === "plain" ? [] : reply) {
    if (event && mode === "stopped") {
      break;
    }
  }
  console.log("read");
} catch {
  console.log("failed");
}
