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
  clock_time: "A time of day",
  time_variable: "A time variable",
  hard_coded_today: "A fixed today",
  date_not_first: "The date is not first",
  vague_word: "A vague word",
  no_date: "No date to go by",
};

/** @param {string} code */
export const codeText = (code) => say(CODES[code] ?? code);

/** @param {any} finding */
export const findingCard = ({ code, text, tool, path, message, because, right, expected }) =>
  element(
    "div.finding",
    {},
    paragraph(
      badge(codeText(code), "bad"),
      " ",
      tool && element("code", {}, path ? `${tool}.${path}` : tool),
    ),
    facts([
      ["The model said", element("span.claim", {}, text)],
      ["Against", because],
      ["Right", (right || expected) && element("span.right", {}, right || rangeText(expected))],
    ]),
    element("p.quiet", {}, message),
  );
