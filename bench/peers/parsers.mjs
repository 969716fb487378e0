// Answers `nowline batch` scan requests with a peer, or with `time` prints its bytes per second.
import { readFileSync } from "node:fs";

import recognizers from "@microsoft/recognizers-text-date-time";
import * as chrono from "chrono-node";

const iso = (date) => date.toLocaleDateString("sv");
const dayBefore = (day) => iso(new Date(new Date(`${day}T12:00`) - 86_400_000));

function mention(start, length, ranges) {
  const span = [start, start + length];
  return ranges.length === 1
    ? { span, status: "resolved", range: ranges[0] }
    : { span, status: "ambiguous", candidates: ranges.map((range) => ({ range })) };
}

function recognizedRange({ type, value, start, end }) {
  const [first, last] = [start ?? value, end ?? value].map((text) => text?.slice(0, 10));
  // A period's end is the day after it, unless the words spelled that day out.
  return { start: first, end: type === "daterange" && end ? dayBefore(last) : last };
}

const peers = {
  "chrono-node": (text, now, chinese) =>
    (chinese ? chrono.zh : chrono)
      .parse(text, now)
      .map(({ index, text, start, end }) =>
        mention(index, text.length, [
          { start: iso(start.date()), end: iso((end ?? start).date()) },
        ]),
      ),
  "Recognizers-Text": (text, now, chinese) => {
    models[chinese] ??= new recognizers.DateTimeRecognizer(
      chinese ? "zh-cn" : "en-us",
    ).getDateTimeModel();
    return models[chinese].parse(text, now).map(({ start, text, resolution }) => {
      const dated = (resolution?.values ?? []).filter(({ type }) => type.startsWith("date"));
      return mention(start, text.length, dated.map(recognizedRange));
    });
  },
};
const models = {};

const [name, mode] = process.argv.slice(2);
const ours =
  name === "nowline" &&
  new (await import("../../bindings/node/lib/index.mjs")).Nowline({ timeZone: "America/New_York" });
const requests = readFileSync(0, "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

function scan({ text, as_of, time_zone, locale }) {
  const now = new Date(new Date(as_of).toLocaleString("sv", { timeZone: time_zone }));
  try {
    return peers[name](text, now, locale.startsWith("zh"));
  } catch {
    return [];
  }
}

function bytesPerSecond(seconds) {
  const parser = requests[0].locale.startsWith("zh") ? chrono.zh : chrono;
  const now = new Date(requests[0].as_of);
  const native = {
    "chrono-node": ({ text }) => parser.parse(text, now),
    nowline: ({ text }) => ours.scan(text),
  };
  const parse = native[name] ?? scan;
  const began = performance.now();
  let bytes = 0;
  for (let index = 0; performance.now() - began < seconds * 1000; index++) {
    const request = requests[index % requests.length];
    parse(request);
    bytes += Buffer.byteLength(request.text);
  }
  return (bytes * 1000) / (performance.now() - began);
}

if (mode === "time") {
  bytesPerSecond(1);
  console.log(bytesPerSecond(3));
} else {
  requests.forEach((request) => console.log(JSON.stringify({ mentions: scan(request) })));
}
