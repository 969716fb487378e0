// What every view is made of. Text only ever becomes text nodes, never markup.
import { say } from "./words.js";

/** @typedef {Node | string | false | null | undefined} Child */

/** The token is held for as long as the page is open, and never stored. */
export const session = { token: "", zone: Intl.DateTimeFormat().resolvedOptions().timeZone };

/** @param {string} tag Such as "p.quiet". @param {Record<string, any>} properties @param {Child[]} children */
export function element(tag, { style, ...properties } = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = Object.assign(document.createElement(name), properties);
  made.classList.add(...classes.filter(Boolean));
  Object.assign(made.style, style);
  made.append(.../** @type {Array<Node | string>} */ (children.filter(Boolean)));
  return made;
}

/** @param {string} title @param {Child[]} children */
export const section = (title, ...children) =>
  element("section", {}, title && element("h2", {}, title), ...children);
/** @param {string} text */
export const quiet = (text) => element("p.quiet", {}, text);
/** @param {string} word @param {string} tone */
export const badge = (word, tone) => element(`span.badge.${tone}`, {}, say(word));
/** @param {number} share */
export const percent = (share) => `${Math.round(share * 1000) / 10}%`;
/** @param {string | number} instant @param {string} timeZone */
export const localTime = (instant, timeZone = session.zone) =>
  new Date(instant).toLocaleString("sv", { timeZone }).slice(0, 16);
/** @param {{start: string | null, end: string | null}} range */
export const rangeText = ({ start, end }) =>
  start === end ? `${start}` : `${start ?? "…"} – ${end ?? "…"}`;

/** @param {string[]} headings @param {Child[][]} rows */
export function table(headings, rows) {
  const head = element(
    "tr",
    {},
    ...headings.map((heading) => element("th", { scope: "col" }, say(heading))),
  );
  const body = rows.map((cells) =>
    element("tr", {}, ...cells.map((cell) => element("td", {}, cell))),
  );
  return element("div.scrolls", {}, element("table", {}, head, ...body));
}

/** @param {string} label @param {string} name @param {Record<string, any>} properties */
export const field = (label, name, properties = {}, tag = "input") =>
  element("label", {}, say(label), element(tag, { name, ...properties }));

/** @param {string} label @param {string} name @param {string[][]} options Each a value and its words. */
export function choice(label, name, options) {
  const select = element(
    "select",
    { name },
    ...options.map(([value, words]) => element("option", { value }, words)),
  );
  return element("label", {}, say(label), select);
}

/** @param {string} operation @param {Record<string, unknown>} fields @returns {Promise<any>} */
export async function call(operation, fields = {}) {
  const response = await fetch(`nowline/v1/${operation}`, {
    method: "POST",
    headers: session.token ? { Authorization: `Bearer ${session.token}` } : {},
    body: JSON.stringify({ time_zone: session.zone, ...fields }),
  });
  const reply = await response.json();
  if (response.status === 401) {
    dispatchEvent(new Event("token-needed"));
  }
  if (!response.ok) {
    throw new Error(reply.error.message);
  }
  return reply;
}

/** @param {Error} error */
export const complaint = (error) => element("section.bad", { role: "alert" }, error.message);

/**
 * A form whose results are drawn again as it is changed. A slow reply never replaces a later one.
 * @param {Child[]} fields @param {(values: Record<string, string>) => Promise<Node[]>} draw
 */
export function liveForm(fields, draw) {
  const results = element("div", { ariaLive: "polite" });
  const form = /** @type {HTMLFormElement} */ (
    element("form", { onsubmit: () => false }, ...fields)
  );
  let latest = 0;
  form.oninput = async () => {
    const own = ++latest;
    const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    const drawn = await draw(values).catch((error) => [complaint(error)]);
    if (own === latest) {
      results.replaceChildren(...drawn);
    }
  };
  form.dispatchEvent(new Event("input"));
  return [form, results];
}
