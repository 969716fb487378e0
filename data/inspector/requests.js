import {
  badge,
  call,
  choice,
  element,
  field,
  liveForm,
  localTime,
  percent,
  quiet,
  section,
  table,
} from "./page.js";
import { say } from "./words.js";

const VERDICTS = [
  "ok",
  "model_error",
  "stale_prompt",
  "stale_memory",
  "time_missing",
  "passed_through",
  "upstream_failed",
  "unanswered",
];

/** @param {any} record */
const verdictOf = ({ verdict }) =>
  badge(
    verdict,
    verdict === "ok" ? "good" : ["passed_through", "unanswered"].includes(verdict) ? "" : "bad",
  );
/** @param {any} counts A record or a bucket. */
const reuseOf = (counts) => (counts.input_tokens ? counts.cached_tokens / counts.input_tokens : 0);

/** @param {any[]} buckets */
function plots(buckets) {
  /** @param {string} key */
  const sum = (key) => buckets.reduce((total, bucket) => total + bucket[key], 0);
  const mostFlagged = Math.max(1, ...buckets.map(({ flagged }) => flagged));
  /** @param {string} tag @param {string} title @param {(bucket: any) => number} share */
  const plot = (tag, title, share) => [
    element("p", {}, title),
    element(
      tag,
      { role: "img", ariaLabel: title },
      ...buckets.map((bucket) =>
        element(
          "div",
          {
            title: `${localTime(bucket.from)}: ${percent(reuseOf(bucket))}, ${bucket.flagged}/${bucket.requests}`,
          },
          element("i", { style: { height: percent(share(bucket)) } }),
        ),
      ),
    ),
  ];
  return section(
    "",
    ...plot(
      "div.plot",
      `${say("Prompt tokens served from cache")}: ${percent(sum("cached_tokens") / (sum("input_tokens") || 1))}`,
      reuseOf,
    ),
    ...plot(
      "div.plot.findings",
      `${say("Answers with findings")}: ${sum("flagged")} / ${sum("requests")}`,
      ({ flagged }) => flagged / mostFlagged,
    ),
    element(
      "div.ends.quiet",
      {},
      ...[buckets[0], buckets.at(-1)].map(({ from }) => element("span", {}, localTime(from))),
    ),
  );
}

/** @param {Record<string, unknown>} filter @param {number} [before] @returns {Promise<HTMLElement>} */
async function recordList(filter, before) {
  const { records, next } = await call("audit", { ...filter, before });
  if (records.length === 0 && !before) {
    const filtered = Object.values(filter).some(Boolean);
    return section(
      "",
      filtered
        ? say("No request matches.")
        : say(
            "No requests yet. Point a client's base URL at {}, or run nowline demo.",
            `${location.origin}/v1`,
          ),
    );
  }
  const rows = records.map((/** @type {any} */ record) => [
    element("a", { href: `#requests/${record.id}` }, localTime(record.as_of, record.time_zone)),
    verdictOf(record),
    record.model,
    record.conversation,
    record.cached_tokens === null ? "" : percent(reuseOf(record)),
    record.findings.map((/** @type {any} */ finding) => finding.text).join(", "),
  ]);
  const older = element(
    "button",
    { onclick: async () => older.replaceWith(await recordList(filter, next)) },
    say("Older"),
  );
  return element(
    "div",
    {},
    section("", table(["As-of", "Verdict", "Model", "Conversation", "Cached", "Findings"], rows)),
    next !== null && older,
  );
}

/** @param {any[]} turns */
function timeline(turns) {
  const items = turns.flatMap(({ at, note }, index) => [
    index > 0 &&
      turns[index - 1].at.slice(0, 10) !== at.slice(0, 10) &&
      element("li.midnight", {}, `${say("Midnight")} → ${at.slice(0, 10)}`),
    element(
      "li",
      {},
      element("b", {}, at.slice(0, 16).replace("T", " ")),
      element("pre", {}, note || say("None")),
    ),
  ]);
  return section(say("What nowline added to each turn"), element("ol.timeline", {}, ...items));
}

/** @param {string} id */
function replay(id) {
  const outcome = element("p", { role: "status" });
  const onclick = async () => {
    const { same, differences } = await call("replay", { id });
    outcome.textContent = same
      ? say("Same as recorded.")
      : `${say("Differs from the record:")} ${differences.map((/** @type {any} */ one) => one.text).join(", ")}`;
  };
  return section("", element("button", { onclick }, say("Replay")), outcome);
}

/** @param {string} id */
async function requestView(id) {
  const [{ records }, { turns }, inspected] = await Promise.all(
    ["audit", "timeline", "inspect"].map((operation) => call(operation, { id })),
  );
  const [record] = records;
  const checks = inspected.checks.flatMap((/** @type {any} */ { name, title, ok }) => [
    element(
      "p",
      {},
      ok === null ? badge("n/a", "") : ok ? badge("ok", "good") : badge("failed", "bad"),
      " ",
      say(title),
    ),
    ...inspected.findings
      .filter((/** @type {any} */ one) => one.check === name)
      .map((/** @type {any} */ one) => quiet(`${one.text} ${one.fix}`)),
  ]);
  const messages = [
    ...record.findings.map((/** @type {any} */ one) => one.message),
    ...(record.failures ?? []),
    ...(record.warnings ?? []),
  ];
  return [
    section(
      `${localTime(record.as_of, record.time_zone)} ${record.time_zone}`,
      verdictOf(record),
      quiet([record.profile, record.model, record.protocol, record.id].filter(Boolean).join(" · ")),
      ...[record.question, record.answer].filter(Boolean).map((text) => element("pre", {}, text)),
    ),
    element(
      "div.halves",
      {},
      timeline(turns),
      element(
        "div",
        {},
        section(
          say("Dates in the answer"),
          element("p", {}, record.dates.join(", ") || say("None")),
          ...messages.map((message) => element("pre.bad", {}, message)),
        ),
        section(say("Checks"), ...checks),
        replay(id),
      ),
    ),
  ];
}

/** @param {string} id */
export async function requestsView(id) {
  if (id) {
    return requestView(id);
  }
  return liveForm(
    [
      choice("Verdict", "verdict", [
        ["", say("All")],
        ...VERDICTS.map((verdict) => [verdict, say(verdict)]),
      ]),
      field("Model", "model"),
      field("Conversation", "conversation"),
      field("Profile", "profile"),
      field("Period", "period", { placeholder: "past 7 days" }),
    ],
    async ({ verdict, model, conversation, profile, period }) => {
      const filter = {
        verdict: verdict || null,
        model,
        conversation,
        profile,
        period: period || null,
      };
      const [{ buckets }, list] = await Promise.all([
        call("traffic", { period: period || "past 25 hours", profile }),
        recordList(filter),
      ]);
      return buckets.some((/** @type {any} */ bucket) => bucket.requests > 0)
        ? [plots(buckets), list]
        : [list];
    },
  );
}
