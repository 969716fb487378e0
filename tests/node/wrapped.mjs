// Two turns over midnight through wrapFetch: wrapped.mjs UPSTREAM SDK plain|streamed CHECK
import { createOpenAI } from "@ai-sdk/openai";
import Anthropic from "@anthropic-ai/sdk";
import { GoogleGenAI } from "@google/genai";
import { generateText, streamText } from "ai";
import OpenAI from "openai";

import { ManualClock, Nowline } from "../../bindings/node/lib/index.mjs";

const [baseURL, sdk, mode, check] = process.argv.slice(2);
const clock = new ManualClock("2026-03-22T23:58:00+08:00");
const options = {
  baseURL,
  apiKey: "key",
  fetch: new Nowline({ clock }).wrapFetch({ timeZone: "Asia/Shanghai", check }),
};
const streamed = mode === "streamed";

const ask = {
  async openai(request) {
    const { completions } = new OpenAI(options).chat;
    const reply = await (streamed
      ? completions.stream(request).finalChatCompletion()
      : completions.create(request));
    return reply.choices[0].message.content;
  },
  async anthropic(request) {
    const { messages } = new Anthropic({ ...options, baseURL: baseURL.replace("/v1", "") });
    const whole = { ...request, max_tokens: 100 };
    const reply = await (streamed ? messages.stream(whole).finalMessage() : messages.create(whole));
    return reply.content.map((block) => block.text).join("");
  },
  async gemini({ model, messages }) {
    const httpOptions = { baseUrl: baseURL.replace("/v1", ""), fetch: options.fetch };
    const { models } = new GoogleGenAI({ apiKey: "key", httpOptions });
    const contents = messages.map(({ role, content }) => ({
      role: role === "user" ? role : "model",
      parts: [{ text: content }],
    }));
    const request = { model, contents };
    let text = "";
    for await (const one of streamed
      ? await models.generateContentStream(request)
      : [models.generateContent(request)]) {
      text += one.text ?? "";
    }
    return text;
  },
  async vercel({ model, messages }) {
    const request = { model: createOpenAI(options).chat(model), messages };
    return (await (streamed ? streamText(request) : generateText(request))).text;
  },
}[sdk];

const messages = [];
for (const content of ["What day is it?", "And today?"]) {
  messages.push({ role: "user", content });
  messages.push({ role: "assistant", content: await ask({ model: "scripted", messages }) });
  clock.advance(4 * 60_000);
}
console.log(messages[1].content);
