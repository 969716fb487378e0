import assert from "node:assert/strict";
import { createRequire } from "node:module";
import test from "node:test";
import { Worker } from "node:worker_threads";

import {
  boundaries,
  FixedClock,
  ManualClock,
  Nowline,
  NowlineError,
  scan,
  SystemClock,
} from "../../bindings/node/lib/index.mjs";

const clock = new FixedClock("2026-03-22T16:30:00Z");
const nowline = new Nowline({ clock, timeZone: "Asia/Shanghai" });

test("instants are Dates, days are strings and names are camelCase", () => {
  const week = nowline.resolve("本周");
  assert.deepEqual(week.range, { start: "2026-03-23", end: "2026-03-29" });
  assert.deepEqual(week.instants.from, new Date("2026-03-22T16:00:00Z"));
  assert.equal(week.localDate, "2026-03-23");
  assert.equal(
    nowline.resolve("本周", { policy: { weekStart: "sunday" } }).range.start,
    "2026-03-22",
  );
});

test("spans are in UTF-16", () => {
  const text = "😀😀 see you tomorrow";
  assert.equal(text.slice(...scan(text).mentions[0].span), "tomorrow");
});

test("the user's own keys keep their spelling", () => {
  const stamped = nowline.stamp({ orderId: 1, user_name: "a" }).arguments;
  assert.deepEqual(Object.keys(stamped), ["orderId", "user_name", "as_of", "time_zone"]);
});

test("a search carries its as-of", () => {
  nowline.ingest("c", [
    { id: "a", text: "tea", createdAt: new Date("2026-03-17T00:00:00Z"), metadata: { pageNo: 1 } },
  ]);
  const { hits, query } = nowline.search("c", "tea last week");
  assert.deepEqual(
    [hits[0].metadata, query.asOf, query.range.end],
    [{ pageNo: 1 }, clock.now(), "2026-03-22"],
  );
});

test("clocks", () => {
  const manual = new ManualClock("2026-03-22T23:58:00Z");
  manual.advance(4 * 60_000);
  assert.equal(new Nowline({ clock: manual }).now().weekday, "Monday");
  assert.ok(Math.abs(new SystemClock().now() - Date.now()) < 60_000);
});

for (const { name, at, localDate } of boundaries({ year: 2026, timeZone: "America/New_York" })
  .boundaries) {
  test(`boundary ${name}`, () =>
    assert.equal(at.toLocaleDateString("sv", { timeZone: "America/New_York" }), localDate));
}

test("bad input is an error of our own", () => {
  const circular = {};
  circular.self = circular;
  for (const call of [
    () => scan(7),
    () => scan(),
    () => scan("today", "UTC"),
    () => scan("today", { asOf: new Date(NaN) }),
    () => scan("today", { timezone: "UTC" }),
    () => nowline.stamp(circular),
    () => new FixedClock("2026-03-22T16:30:00"),
    () => new Nowline({ timeZone: "CST" }),
    () => new Nowline({ zone: "UTC" }),
  ]) {
    assert.throws(call, NowlineError, String(call));
  }
});

test("CommonJS, and several threads", async () => {
  const path = createRequire(import.meta.url).resolve("../../bindings/node/lib/index.cjs");
  const code = `const { resolve } = require(${JSON.stringify(path)});
    const ends = Array.from({ length: 500 }, () => resolve("Feb 2028").range.end);
    require("node:worker_threads").parentPort.postMessage([...new Set(ends)]);`;
  const run = () =>
    new Promise((done, failed) =>
      new Worker(code, { eval: true }).on("message", done).on("error", failed),
    );
  assert.deepEqual(await Promise.all([run(), run(), run()]), Array(3).fill(["2028-02-29"]));
});
