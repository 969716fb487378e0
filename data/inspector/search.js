import { choice, field, liveForm } from "./forms.js";
import { badge, element, percent, quiet, section } from "./page.js";
import { call } from "./server.js";
import { rangeText, zoneText } from "./time.js";
import { say } from "./words.js";

const DAY = 86_400_000;
const [DAYS_BACK, DAYS_AHEAD] = [1826, 183];

/** @param {string} kind @param {number} from @param {number} to Shares of the bar. */
const stretch = (kind, from, to) =>
  element(`i.${kind}`, { style: { left: percent(from), width: percent(to - from) } });

/** @param {any} hit @param {any} found @param {number} now */
function hitCard(hit, { alpha, query }, now) {
  /** @param {string} instant Its place on the slider's own scale. */
  const place = (instant) =>
    Math.min(
      1,
      Math.max(0, ((Date.parse(instant) - now) / DAY + DAYS_BACK) / (DAYS_BACK + DAYS_AHEAD)),
    );
  const from = hit.valid_from ?? hit.created_at;
  const validity = [
    stretch("validity", place(from), hit.valid_until ? place(hit.valid_until) : 1),
    element("i.now", { style: { left: percent(place(query.as_of)) } }),
  ];
  return section(
    `${hit.score.toFixed(2)} · ${hit.title ?? hit.id}`,
    (hit.title || hit.url) && quiet(hit.url ?? hit.id),
    hit.superseded_by && element("span.badge.warn", {}, say("superseded by {}", hit.superseded_by)),
    hit.outside_window && badge("outside the window", "warn"),
    element("p", {}, hit.text),
    element(
      "div.halves",
      {},
      element(
        "div.quiet",
        {},
        element("span.key", {}, `${alpha} × ${say("similarity")} ${hit.similarity.toFixed(2)} `),
        element(
          "span.key.recency",
          {},
          `${(1 - alpha).toFixed(1)} × ${say("recency")} ${hit.recency.toFixed(2)}`,
        ),
        element(
          "div.bar",
          {},
          stretch("", 0, alpha * hit.similarity),
          stretch("recency", alpha * hit.similarity, hit.score),
        ),
      ),
      element(
        "div.quiet",
        {},
        `${say("Valid")}: ${hit.valid_days?.start ?? hit.written_on} – ${hit.valid_days?.end ?? say("no end")}`,
        element("div.bar", {}, ...validity),
      ),
    ),
  );
}

export async function searchView() {
  const { collections, as_of } = await call("collections");
  if (collections.length === 0) {
    return [section("", say("No collections yet. Make one with: nowline ingest policies docs/"))];
  }
  const now = Date.parse(as_of);
  return liveForm(
    [
      choice(
        "Collection",
        "collection",
        collections.map((/** @type {any} */ { name }) => [name, name]),
      ),
      field("Question", "text", { placeholder: "refund policy" }),
      field("As-of", "days", { type: "range", min: -DAYS_BACK, max: DAYS_AHEAD, value: 0 }),
    ],
    async ({ collection, text, days }) => {
      if (!text) {
        return [quiet(say("Type a question to search."))];
      }
      const found = await call("search", {
        collection,
        time_zone: collections.find((/** @type {any} */ one) => one.name === collection)?.time_zone,
        text,
        as_of: new Date(now + Number(days) * DAY),
      });
      const heading = `${say("As-of")}: ${found.query.local_date} ${zoneText(found.query.time_zone)}${found.query.range ? ` · ${rangeText(found.query.range)}` : ""}`;
      const cards = found.hits.map((/** @type {any} */ hit) => hitCard(hit, found, now));
      return [
        element("h2", {}, heading),
        found.notice && quiet(say(found.notice)),
        ...(cards.length > 0 ? cards : [quiet(say("No valid document matches."))]),
      ];
    },
  );
}
