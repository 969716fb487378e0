// What every view is made of. Text only ever becomes text nodes, never markup.
import { say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** @param {string} tag Such as "p.quiet". @param {Record<string, any>} properties @param {Child[]} children */
export function element(tag, { style, dataset, ...properties } = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes.filter(Boolean));
  Object.assign(made.style, style);
  Object.assign(made.dataset, dataset);
  made.append(.../** @type {Array<Node | string>} */ (children.filter(Boolean)));
  return made;
}

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  element("section", {}, title && element("h2", {}, title), ...children);
/** @param {Child[]} children */
export const paragraph = (...children) => element("p", {}, ...children);
/** @param {string} text */
export const quiet = (text) => element("p.quiet", {}, text);
/** @param {string} word @param {string} tone */
export const badge = (word, tone) => element(`span.badge.${tone}`, {}, say(word));
/** @param {string} href @param {Child} words */
export const link = (href, words) => element("a", { href }, words);
/** @param {number} share */
export const percent = (share) => `${Math.round(share * 1000) / 10}%`;
/** @param {Error} error */
export const complaint = (error) => element("section.bad", { role: "alert" }, error.message);

/** On a narrow window each row becomes a card, whose cells name their columns. @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const labels = headings.map((heading) => say(heading));
  const head = element("tr", {}, ...labels.map((label) => element("th", { scope: "col" }, label)));
  const body = rows.map((cells) =>
    element(
      "tr",
      {},
      ...cells.map((cell, column) =>
        element("td", { dataset: { label: labels[column] } }, cell && element("div", {}, cell)),
      ),
    ),
  );
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/** Values side by side, each under its label. @param {Array<[string, Child]>} pairs */
export const facts = (pairs) =>
  element(
    "dl",
    {},
    ...pairs
      .filter(([, value]) => value)
      .map(([label, value]) =>
        element("div", {}, element("dt", {}, say(label)), element("dd", {}, value)),
      ),
  );
