import {
  badge,
  call,
  choice,
  element,
  field,
  liveForm,
  quiet,
  rangeText,
  section,
  session,
} from "./page.js";
import { isChinese, say } from "./words.js";

const MOST_CARDS = 30;
/** @param {any} one A mention or a finding. */
const toneOf = (one) =>
  one.status === "resolved" ? "" : one.status === "ambiguous" ? "warn" : "bad";

/** Spans are in code points. @param {string} text @param {any[]} marks */
function highlighted(text, marks) {
  const points = [...text];
  const line = element("p.said");
  let copied = 0;
  for (const mark of marks) {
    const [start, end] = mark.span;
    if (start >= copied) {
      line.append(
        points.slice(copied, start).join(""),
        element(`mark.${toneOf(mark)}`, {}, points.slice(start, end).join("")),
      );
      copied = end;
    }
  }
  line.append(points.slice(copied).join(""));
  return section("", line);
}

/** @param {string} month As YYYY-MM. @param {any[]} ranges @param {string} today */
function calendar(month, ranges, today) {
  const grid = element(
    "div.month",
    {},
    element("b", {}, month),
    ...[...(isChinese() ? "一二三四五六日" : "MTWTFSS")].map((day) =>
      element("span.quiet", {}, day),
    ),
  );
  for (
    const day = new Date(`${month}-01T00:00Z`);
    day.toISOString().startsWith(month);
    day.setUTCDate(day.getUTCDate() + 1)
  ) {
    const date = day.toISOString().slice(0, 10);
    const inside = ranges.some(
      ({ start, end }) => (start ?? date) <= date && date <= (end ?? date),
    );
    const style = { gridColumnStart: day.getUTCDay() || 7 };
    grid.append(
      element(
        `span.${inside ? "in" : ""}.${date === today ? "today" : ""}`,
        { style },
        String(day.getUTCDate()),
      ),
    );
  }
  return grid;
}

/** @param {any} mention @param {string} today */
function mentionCard(mention, today) {
  /** @type {any[]} */
  const readings = mention.range ? [mention] : (mention.candidates ?? []);
  const ranges = readings.map(({ range }) => range);
  const months = [
    ...new Set(
      ranges
        .flatMap(({ start, end }) => [start, end])
        .filter(Boolean)
        .map((date) => date.slice(0, 7)),
    ),
  ].sort();
  return section(
    mention.text,
    badge(mention.status, toneOf(mention) || "good"),
    ...readings.map((one) =>
      element("p", {}, one.kind === "instant" ? one.instants.from : rangeText(one.range)),
    ),
    quiet(mention.reason ?? (mention.range ? "" : mention.kind)),
    mention.policies.length > 0 && quiet(`${say("Policies")}: ${mention.policies.join(", ")}`),
    ...months.slice(0, 3).map((month) => calendar(month, ranges, today)),
  );
}

/** @param {Record<string, string>} values */
async function results({ text, at, zone, mode }) {
  const instant = await call("resolve", { text: at, time_zone: zone });
  const asOf = (instant.instants ?? instant.candidates?.[0].instants)?.from;
  if (!asOf) {
    throw new Error(instant.reason);
  }
  session.zone = zone;

  const reply = await call(mode, { text, as_of: asOf });
  /** @type {any[]} */
  const marks = reply.mentions ?? reply.findings;
  const cards = marks
    .slice(0, MOST_CARDS)
    .map((one) =>
      mode === "scan"
        ? mentionCard(one, reply.local_date)
        : section(
            `${one.line}:${one.column} ${one.text}`,
            badge(one.code, "bad"),
            element("p", {}, one.message),
            quiet(one.fix),
          ),
    );
  const nothing = quiet(say(mode === "scan" ? "No time expressions." : "No findings."));
  return [
    highlighted(text, marks),
    marks.length > 0 ? element("div.cards", {}, ...cards) : nothing,
  ];
}

export async function tryView() {
  const now = await call("now");
  const zones = element(
    "datalist",
    { id: "zones" },
    ...Intl.supportedValuesOf("timeZone").map((value) => element("option", { value })),
  );
  const zone = field("Time zone", "zone", { value: session.zone });
  zone.lastElementChild?.setAttribute("list", "zones");
  const example = "Compare last week with the past 30 days, then book Friday. 下个月初再复盘。";
  return liveForm(
    [
      field("Text", "text", { value: example, rows: 3 }, "textarea"),
      field("Instant, on the zone's clocks", "at", {
        type: "datetime-local",
        value: `${now.local_date}T${now.local_time.slice(0, 5)}`,
      }),
      zone,
      zones,
      choice("Read it as", "mode", [
        ["scan", say("A message")],
        ["lint", say("A system prompt, to lint")],
      ]),
    ],
    results,
  );
}
