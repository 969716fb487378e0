// One request: what nowline understood, what it added, and what it found.
import { findingCard } from "./findings.js";
import { highlighted, lineIn, readingTable } from "./mentions.js";
import { badge, complaint, element, facts, link, paragraph, quiet, section } from "./page.js";
import { address } from "./place.js";
import { call } from "./server.js";
import { explanationOf, stateOf } from "./states.js";
import { timeText, zoneText } from "./time.js";
import { language, say } from "./words.js";

/** @param {any} record */
function summary(record) {
  const { conversation, thread, id, profile } = record;
  const others = address(
    "requests",
    conversation ? { conversation, profile } : { search: thread ?? id },
  );
  return section(
    timeText(record.as_of, record.time_zone),
    paragraph(stateOf(record), " ", explanationOf(record)),
    record.zone_from === "unknown" &&
      quiet(
        say(
          "The user's zone was not known, so only what holds in every zone was said and checked.",
        ),
      ),
    ...[...(record.failures ?? []), ...(record.warnings ?? [])].map((text) =>
      element("pre.bad", {}, text),
    ),
    facts([
      ["Model", record.model],
      ["Conversation", link(others, conversation ?? say("Its other requests"))],
      ["Profile", profile],
      ["Protocol", record.protocol],
      ["Id", id],
    ]),
  );
}

/** @param {any} record */
const reading = ({ question, expressions, time_zone: zone, note }) =>
  section(
    say("What nowline understood"),
    question === undefined
      ? quiet(say("The text was not kept. Start the gateway with --keep-text to see it."))
      : highlighted(question, expressions),
    readingTable(expressions, zone, lineIn(note)),
  );

/** @param {string} title @param {string | undefined} text @param {any[]} calls @param {any[]} findings @param {import("./page.js").Child[]} more */
const attempt = (title, text, calls, findings, ...more) =>
  section(
    say(title),
    text &&
      highlighted(
        text,
        findings.filter(({ tool }) => !tool),
      ),
    ...calls.map((one) => element("pre", {}, `${one.name}(${one.arguments ?? "…"})`)),
    ...findings.map(findingCard),
    ...more,
  );

/** @param {any} record */
function attempts({ retried_findings: refused, calls = [], findings, check, dates, ...record }) {
  const last = attempt(
    refused ? "Second attempt" : "The answer",
    record.answer,
    calls,
    findings,
    findings.length === 0 && paragraph(say(check === "ok" ? "No findings." : "Not checked")),
    dates.length > 0 && quiet(`${say("Dates in the answer")}: ${dates.join(", ")}`),
  );
  return refused
    ? element(
        "div.halves",
        {},
        attempt("First attempt", record.retried_answer, record.retried_calls ?? [], refused),
        last,
      )
    : last;
}

/** @param {any[]} turns @param {string} zone */
function timeline(turns, zone) {
  const items = turns.flatMap(({ at, note }, index) => [
    index > 0 &&
      turns[index - 1].at.slice(0, 10) !== at.slice(0, 10) &&
      element("li.midnight", {}, `${say("Midnight")} → ${at.slice(0, 10)}`),
    element(
      "li",
      {},
      element("b", {}, `${at.slice(0, 16).replace("T", " ")} ${zoneText(zone)}`),
      element("pre", {}, note || say("None")),
    ),
  ]);
  return section(say("What nowline added to each turn"), element("ol.timeline", {}, ...items));
}

/** @param {{checks: any[], findings: any[]}} inspected */
function causes({ checks, findings }) {
  const lines = checks
    .filter(({ ok }) => ok !== null)
    .flatMap(({ name, title, ok }) => [
      paragraph(ok ? badge("Yes", "good") : badge("No", "bad"), " ", say(title)),
      ...findings
        .filter(({ check }) => check === name)
        .map(({ text, message, fix }) => quiet([text, say(message), say(fix)].join(" "))),
    ]);
  return lines.length > 0 && section(say("The request"), ...lines);
}

/** A button, and under it what came of pressing it. @param {string} words @param {() => Promise<import("./page.js").Child[]>} act */
function action(words, act) {
  const outcome = element("div", { role: "status", ariaLabel: say(words) });
  const onclick = async () =>
    outcome.replaceChildren(
      element("div", {}, ...(await act().catch((error) => [complaint(error)]))),
    );
  return [element("button", { onclick }, say(words)), outcome];
}

/** @param {string} id */
async function replay(id) {
  const { expressions, differences, skipped } = await call("replay", { id });
  const changed = differences.map((/** @type {any} */ one) => one.text).join(", ");
  return [
    paragraph(
      expressions.length === 0
        ? say("Nothing was compared.")
        : say(
            "Expressions read again: {}. The same as recorded: {}.",
            expressions.length,
            expressions.length - differences.length,
          ),
    ),
    changed && paragraph(say("Read otherwise now: {}", changed)),
    skipped.length > 0 &&
      paragraph(
        say("Not compared, since the words around them were not kept: {}", skipped.join(", ")),
      ),
    quiet(say("The note and the check are not replayed, and the model is not asked again.")),
  ];
}

/** @param {string} id */
async function copyScenario(id) {
  const { text } = await call("scenario", { id });
  // A page that is served over plain HTTP beyond localhost has no clipboard.
  const copied = await navigator.clipboard?.writeText(text).then(
    () => true,
    () => false,
  );
  return [paragraph(say(copied ? "Copied." : "Copy it from here.")), element("pre", {}, text)];
}

/** @param {string} id */
export async function recordView(id) {
  const [{ records }, { turns }, inspected] = await Promise.all([
    call("audit", { id, language: language() }),
    call("timeline", { id }),
    call("inspect", { id }),
  ]);
  const [record] = records;
  const scenario = record.question
    ? action("Copy as a probe scenario", () => copyScenario(id))
    : [
        quiet(
          say(
            "The question was not kept, so this cannot be copied as a probe scenario. That needs --keep-text.",
          ),
        ),
      ];
  const tools = section("", ...action("Replay", () => replay(id)), ...scenario);
  return [
    summary(record),
    reading(record),
    attempts(record),
    element(
      "div.halves",
      {},
      timeline(turns, record.time_zone),
      element("div", {}, causes(inspected), tools),
    ),
  ];
}
