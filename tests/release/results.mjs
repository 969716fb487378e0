// Runs the requests on stdin as a program written against the release spells them.
import { readFileSync } from "node:fs";

import * as nowline from "../../bindings/node/lib/index.mjs";

const { requests, positional, placeholder } = JSON.parse(readFileSync(0, "utf8"));
const camel = (name) => name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const camelKeys = (object) =>
  Object.fromEntries(Object.entries(object).map(([key, value]) => [camel(key), value]));

const engine = new nowline.Nowline();
const results = {};
let lastId;
for (const [label, [op, fields]] of Object.entries(requests)) {
  const options = camelKeys(fields);
  options.policy &&= camelKeys(options.policy);
  if (options.id === placeholder) {
    options.id = lastId;
  }
  const given = (positional[op] ?? []).map((name) => {
    const value = options[name];
    delete options[name];
    return value;
  });
  try {
    results[label] = engine[op === "delete" ? "remove" : camel(op)](...given, options);
    lastId = op === "prepare" ? results[label].id : lastId;
  } catch (error) {
    const { name, code, message, findings } = error;
    const isOurs = error instanceof nowline.NowlineError;
    results[label] = { error: { name, code, message, findings, isOurs } };
  }
}

const clock = new nowline.ManualClock("2026-03-22T15:58:00Z");
const timed = new nowline.Nowline({ clock, timeZone: "Asia/Shanghai", weekStart: "sunday" });
clock.advance(240_000);
results.advanced = timed.run("resolve", { text: "this week" });
clock.set(new nowline.FixedClock(new Date("2026-03-25T02:00:00Z")).now());
results["by the module"] = nowline.resolve("today", { asOf: clock.now() });
results["system clock"] = new nowline.SystemClock().now() instanceof Date;

const wrapped = new nowline.Nowline({ clock }).wrapFetch({
  timeZone: "Europe/Paris",
  locale: "en-GB",
  check: "flag",
  fetch: async (_, { body }) => {
    results.sent = await new Response(body).json();
    return Response.json({ choices: [{ message: { role: "assistant", content: "Hi" } }] });
  },
});
const reply = await wrapped("http://127.0.0.1/v1/chat/completions", {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ messages: [{ role: "user", content: "Hello" }] }),
});
results.reply = { headers: Object.fromEntries(reply.headers), body: await reply.json() };

console.log(
  JSON.stringify(results, function (key, value) {
    return this[key] instanceof Date ? `Date ${value}` : value;
  }),
);
