import {
  findingFilter,
  given,
  nothingFor,
  scopeFields,
  searchField,
  stateField,
} from "./filters.js";
import { field, liveForm } from "./forms.js";
import { complaint, element, link, paragraph, percent, section, table } from "./page.js";
import { here, remember } from "./place.js";
import { recordView } from "./record.js";
import { browserZone, call } from "./server.js";
import { stateOf } from "./states.js";
import { timeText } from "./time.js";
import { say } from "./words.js";

/** @param {any} counts A record or a bucket. */
const reuseOf = (counts) => (counts.input_tokens ? counts.cached_tokens / counts.input_tokens : 0);

/** @param {{buckets: any[]}} traffic */
function plots({ buckets }) {
  /** @param {string} key */
  const sum = (key) => buckets.reduce((total, bucket) => total + bucket[key], 0);
  const mostFlagged = Math.max(1, ...buckets.map(({ flagged }) => flagged));
  /** @param {any} bucket @param {number} share */
  const bar = (bucket, share) =>
    element(
      "div",
      {
        title: `${timeText(bucket.from, browserZone)}: ${percent(reuseOf(bucket))}, ${bucket.flagged}/${bucket.requests}`,
      },
      element("i", { style: { height: percent(share) } }),
    );
  /** @param {string} tag @param {string} title @param {(bucket: any) => number} share */
  const plot = (tag, title, share) => [
    paragraph(title),
    element(tag, { role: "img", ariaLabel: title }, ...buckets.map((one) => bar(one, share(one)))),
  ];

  const reuse = sum("input_tokens")
    ? percent(sum("cached_tokens") / sum("input_tokens"))
    : say("not reported");
  return section(
    "",
    ...plot("div.plot", `${say("Prompt tokens served from cache")}: ${reuse}`, reuseOf),
    ...plot(
      "div.plot.findings",
      `${say("Answers with findings")}: ${sum("flagged")} / ${sum("requests")}`,
      ({ flagged }) => flagged / mostFlagged,
    ),
    element(
      "div.ends.quiet",
      {},
      ...[buckets[0], buckets.at(-1)].map(({ from }) =>
        element("span", {}, timeText(from, browserZone)),
      ),
    ),
  );
}

/** @param {any} record */
const rowOf = (record) => [
  link(`#requests/${record.id}`, timeText(record.as_of, record.time_zone)),
  stateOf(record),
  record.model,
  record.conversation,
  record.cached_tokens === null ? "" : percent(reuseOf(record)),
  [
    ...new Set([...(record.retried_findings ?? []), ...record.findings].map(({ text }) => text)),
  ].join(", "),
];

/** @param {Record<string, string>} filter @param {number} pages @returns {Promise<HTMLElement>} */
async function recordList(filter, pages) {
  const rows = [];
  let before;
  for (let page = 0; page < pages && before !== null; page++) {
    /** @type {{records: any[], next: number | null}} */
    const { records, next } = await call("audit", { ...filter, before });
    rows.push(...records.map(rowOf));
    before = next;
  }
  if (rows.length === 0 && before === null) {
    return nothingFor(filter);
  }
  const onclick = async () => {
    remember({ pages: pages + 1 });
    list.replaceWith(await recordList(filter, pages + 1).catch(complaint));
  };
  const list = section(
    "",
    table(["As-of", "State", "Model", "Conversation", "Cached", "Findings"], rows),
    before !== null && element("button", { onclick }, say("Older")),
  );
  return list;
}

/** @param {string} id */
export async function requestsView(id) {
  if (id) {
    return recordView(id);
  }
  return liveForm(
    [searchField(), stateField(), field("Conversation", "conversation"), ...scopeFields()],
    async (values) => {
      const { filter: ofFindings, line } = findingFilter();
      const filter = { ...given(values), ...ofFindings };
      const [traffic, list] = await Promise.all([
        // A period with no start has a list, but no plot.
        call("traffic", { ...filter, all: true }).catch(() => ({ buckets: [] })),
        recordList(filter, Number(here().values.pages) || 1),
      ]);
      return [
        line,
        traffic.buckets.some((/** @type {any} */ bucket) => bucket.requests > 0) && plots(traffic),
        list,
      ];
    },
  );
}
