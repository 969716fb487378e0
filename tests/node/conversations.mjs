// Holds a conversation in each protocol, plain and streamed, with one turn at each given instant,
// and prints the answers.
import process from "node:process";
import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";

const [url, ...instants] = process.argv.slice(2);
const openai = new OpenAI({ baseURL: `${url}/v1`, apiKey: "key", maxRetries: 0 });
const anthropic = new Anthropic({ baseURL: url, apiKey: "key", maxRetries: 0 });
const model = "scripted";

async function chatTurn(messages, streamed, options) {
  const completions = openai.chat.completions;
  const reply = await (streamed
    ? completions.stream({ model, messages }, options).finalChatCompletion()
    : completions.create({ model, messages }, options));
  messages.push(reply.choices[0].message);
  return reply.choices[0].message.content;
}

async function responsesTurn(input, streamed, options) {
  const reply = await (streamed
    ? openai.responses.stream({ model, input }, options).finalResponse()
    : openai.responses.create({ model, input }, options));
  input.push(...reply.output);
  return reply.output[0].content[0].text;
}

async function anthropicTurn(messages, streamed, options) {
  const thinking = { type: "enabled", budget_tokens: 1024 };
  const body = { model, messages, thinking, max_tokens: 2000 };
  const reply = await (streamed
    ? anthropic.messages.stream(body, options).finalMessage()
    : anthropic.messages.create(body, options));
  messages.push({ role: "assistant", content: reply.content });
  return reply.content.at(-1).text;
}

const answers = [];
for (const turn of [chatTurn, responsesTurn, anthropicTurn]) {
  for (const streamed of [false, true]) {
    const history = [];
    for (const instant of instants) {
      history.push({ role: "user", content: "What is on today?" });
      const headers = { "x-nowline-as-of": instant, "x-nowline-time-zone": "Asia/Shanghai" };
      answers.push(await turn(history, streamed, { headers }));
    }
  }
}
process.stdout.write(JSON.stringify(answers));
