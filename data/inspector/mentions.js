// What nowline understood of a text's times.
import { badge, element, facts, quiet, table } from "./page.js";
import { readingText } from "./time.js";
import { isChinese, say } from "./words.js";

/** @type {Record<string, string>} */
const FRAMES = { live: "Said then", quoted: "Quoted", inert: "Not meant as a time" };
/** @type {Record<string, string>} */
const ROLES = {
  window: "The time asked about",
  action: "When to do something",
  replaced: "Changed or refused",
  standing: "A standing fact",
  length: "A length",
  recurrence: "A recurrence",
  topic: "Only the topic",
};
/** @type {Record<string, string>} */
const ORIGINS = {
  now: "Its turn, {}",
  frame: "The quoted text's date, {}",
  mention: "An earlier mention, {}",
  unknown: "A time that nobody knows",
};
/** @type {Record<string, string>} */
const OMISSIONS = {
  not_a_time: "No line: it is code, a name, or text to work on.",
  undated: "No line: nobody knows when it was written.",
  unsettled: "No line: its reading is not sure.",
  copyable: "No line: the model can copy it from the words.",
  not_needed: "No line: the answer does not depend on it.",
};
/** @type {Record<string, string>} */
const REFUSALS = {
  ambiguous: "It has more than one reading.",
  unsupported: "It is not understood whole.",
  invalid: "There is no such time.",
};

/** @param {any} one A mention or a finding. */
export function toneOf({ frame, status }) {
  if (frame === "inert" || frame === "quoted") {
    return frame;
  }
  return status === "resolved" ? "" : status === "ambiguous" ? "warn" : "bad";
}

/** Spans are in code points. One that is not of this text is left out. @param {string} text @param {any[]} marks */
export function highlighted(text, marks) {
  const points = [...text];
  const line = element("p.said");
  let copied = 0;
  for (const mark of marks) {
    const [start, end] = mark.span;
    if (start >= copied && points.slice(start, end).join("") === mark.text) {
      const title = mark.frame ? say(FRAMES[mark.frame]) : "";
      line.append(
        points.slice(copied, start).join(""),
        element(`mark.${toneOf(mark)}`, { title }, mark.text),
      );
      copied = end;
    }
  }
  line.append(points.slice(copied).join(""));
  return line;
}

/** @param {any} mention @returns {any[]} */
export const readingsOf = (mention) => (mention.range ? [mention] : (mention.candidates ?? []));

/** @param {any} mention @param {string} zone */
export function meaningOf(mention, zone) {
  const readings = readingsOf(mention).map((one) => readingText(one, zone));
  const { status, reason, kind, frame } = mention;
  const without = kind === "recurrence" ? "A recurrence" : "A length";
  return element(
    "div",
    {},
    readings.join(say(" or ")) || (status === "resolved" && say(without)),
    reason && frame !== "inert" && quiet(isChinese() ? say(REFUSALS[status]) : reason),
  );
}

/** @param {any} mention */
function originOf({ counts_from: from, frame, range }) {
  if (from) {
    return say(ORIGINS[from.origin], from.date ?? "…");
  }
  return range && frame ? say("Its own words") : "";
}

/** A mail's own date is in an undated place, and needs no other. @param {any} mention */
const omissionOf = ({ no_line: why, range, counts_from: from }) =>
  say(OMISSIONS[why === "undated" && range && !from ? "copyable" : why]);

/** @param {any[]} mentions @param {string} zone @param {(mention: any) => string} withLine What to say of one that the note does not leave out. */
export function readingTable(mentions, zone, withLine) {
  const rows = mentions.map((one) => [
    element(`mark.${toneOf(one)}`, {}, one.text),
    meaningOf(one, zone),
    one.frame &&
      element(
        "div",
        {},
        badge(FRAMES[one.frame], toneOf({ ...one, status: "resolved" })),
        quiet(say(ROLES[one.role])),
      ),
    originOf(one),
    one.no_line ? omissionOf(one) : withLine(one),
  ]);
  return rows.length > 0
    ? table(["Words", "Meaning", "Frame", "Counted from", "In the note"], rows)
    : quiet(say("No time expressions."));
}

/** The note itself is the proof of a line. @param {string} note */
export const lineIn = (note) => (/** @type {any} */ mention) =>
  say(
    note
      .split("\n")
      .slice(1)
      .some((line) => line.includes(mention.text))
      ? "It has a line."
      : "No line: this note gives only what holds in every zone, or the time alone.",
  );

/** @param {string} note */
export const noteOf = (note) => facts([["The note", element("pre", {}, note)]]);
