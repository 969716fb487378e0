import { badge, element, facts, paragraph } from "./page.js";
import { rangeText } from "./time.js";
import { say } from "./words.js";

/** @type {Record<string, string>} */
const CODES = {
  outside_window: "Outside the time asked about",
  wrong_weekday: "Wrong weekday",
  wrong_today: "Wrong today",
  impossible_date: "No such date",
  wrong_year: "Wrong year",
  stale_conclusion: "An old conclusion, undated",
  wrong_day: "Wrong day",
  wrong_time: "Wrong time of day",
  wrong_offset: "Wrong zone",
  wrong_range: "Wrong range",
  wrong_recurrence: "Wrong recurrence",
  in_the_past: "Already past",
  end_before_start: "Ends before it starts",
  stale_year: "An old year in a search",
  wrong_count: "Wrong count",
  wrong_age: "Wrong age",
  wrong_tense: "Wrong tense",
  wrong_shift: "Counted wrongly",
  wrong_length: "Wrong length",
  slot_taken: "Slot taken",
  outside_hours: "Outside the hours",
  not_first_free: "Not the first free slot",
  wrong_deadline: "Wrong deadline",
  misreported: "Not the tool's time",
  clock_time: "A time of day",
  time_variable: "A time variable",
  hard_coded_today: "A fixed today",
  date_not_first: "The date is not first",
  vague_word: "A vague word",
  no_date: "No date to go by",
  query_adds_space: "The query template adds space",
  query_adds_text: "The query template adds text",
  query_adds_variable: "The query template adds a variable",
  query_adds_time: "The query template adds the time",
  query_before_memory: "The query is before the memory",
  answer_adds_text: "The answer adds text",
};

/** @param {string} code */
export const codeText = (code) => say(CODES[code] ?? code);

/** @type {Record<string, string>} */
const SOURCES = {
  user: "The user said",
  agreed: "Agreed on",
  result: "A tool gave",
  instructions: "The instructions say",
};

/** @param {string} name */
const tomlKey = (name) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name));

/**
 * The narrowest setting that silences a finding in a call.
 * @param {string} tool
 * @param {string} [path]
 */
function silencer(tool, path) {
  const setting = path
    ? `arguments.${tomlKey(path.replace(/\[\d+\]/g, ""))} = { role = "none" }`
    : 'check = "off"';
  return element(
    "details.silencer",
    {},
    element("summary", {}, say("A false alarm? This setting silences it.")),
    element("pre", {}, `[tools.${tomlKey(tool)}]\n${setting}`),
  );
}

/** @param {any} finding */
export function findingCard({ code, text, tool, path, message, because, against, ...value }) {
  const source = against?.words && SOURCES[against.source];
  const right = value.right || (value.expected && rangeText(value.expected));
  return element(
    "div.finding",
    {},
    paragraph(
      badge(codeText(code), "bad"),
      " ",
      tool && element("code", {}, path ? `${tool}.${path}` : tool),
    ),
    facts([
      ["The model said", element("span.claim", {}, text)],
      source ? [source, against.words] : ["Against", because],
      ["A tool gave", against?.record],
      ["Right", right && element("span.right", {}, right)],
    ]),
    element("p.quiet", {}, message),
    tool && silencer(tool, path),
  );
}
