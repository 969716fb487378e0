// With no server. The SDK reads OPENAI_API_KEY and OPENAI_BASE_URL.
import { wrapFetch } from "nowline";
import OpenAI from "openai";

const client = new OpenAI({ fetch: wrapFetch({ timeZone: "Asia/Shanghai" }) });
const reply = await client.chat.completions.create({
  model: "gpt-4o-mini",
  messages: [{ role: "user", content: "What is due this week?" }],
});
console.log(reply.choices[0].message.content);
