// The playground for one text.
import { calendar } from "./calendar.js";
import { codeText } from "./findings.js";
import { choice, field, liveForm } from "./forms.js";
import { highlighted, meaningOf, readingsOf, toneOf } from "./mentions.js";
import { badge, element, paragraph, quiet, section } from "./page.js";
import { call } from "./server.js";
import { instantFields, instantOf } from "./time.js";
import { say } from "./words.js";

const MOST_CARDS = 30;
const EXAMPLE = "Compare last week with the past 30 days, then book Friday. 下个月初再复盘。";

/** @param {any} mention @param {any} reply */
const mentionCard = (mention, { local_date: today, time_zone: zone }) =>
  section(
    mention.text,
    badge(mention.status, toneOf(mention) || "good"),
    paragraph(meaningOf(mention, zone)),
    mention.policies.length > 0 && quiet(`${say("Policies")}: ${mention.policies.join(", ")}`),
    calendar(
      readingsOf(mention).map(({ range }) => range),
      today,
    ),
  );

/** @param {string} message In a workflow, it begins with the node's name. */
function lintText(message) {
  const [, node, rest] = message.match(/^Node (".*"): (.*)$/) ?? [];
  return node ? say("Node {}: {}", node, say(rest)) : say(message);
}

/** @param {any} finding */
const lintCard = ({ line, column, text, code, message, fix }) =>
  section(
    `${line}:${column} ${text}`,
    badge(codeText(code), "bad"),
    paragraph(lintText(message)),
    quiet(say(fix)),
  );

/** @param {Record<string, string>} values */
async function results({ text, at, zone, locale, mode }) {
  const reply = await call(mode, {
    text,
    as_of: await instantOf(at, zone),
    time_zone: zone,
    locale: locale || undefined,
  });
  /** @type {any[]} */
  const marks = reply.mentions ?? reply.findings;
  const cards = marks
    .slice(0, MOST_CARDS)
    .map((one) => (mode === "scan" ? mentionCard(one, reply) : lintCard(one)));
  return [
    section("", highlighted(text, marks)),
    marks.length > 0
      ? element("div.cards", {}, ...cards)
      : quiet(say(mode === "scan" ? "No time expressions." : "No findings.")),
    marks.length > MOST_CARDS &&
      quiet(say("These are the first {} of {}.", MOST_CARDS, marks.length)),
  ];
}

export async function tryView() {
  const modes = [
    ["scan", say("A message")],
    ["lint", say("A system prompt, to lint")],
  ];
  return liveForm(
    [
      field("Text", "text", { value: EXAMPLE, rows: 3 }, "textarea"),
      ...(await instantFields()),
      choice("Read it as", "mode", modes),
    ],
    results,
  );
}
