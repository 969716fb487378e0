import { complaint, element } from "./page.js";
import { remember, remembered, rememberPrivately } from "./place.js";
import { say } from "./words.js";

/** @typedef {import("./page.js").Child} Child */
/** @typedef {Record<string, string>} Values */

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

/** A field that offers some values, and takes any. @param {string} label @param {string} name @param {string[]} offers @param {Record<string, any>} properties */
export function suggesting(label, name, offers, properties = {}) {
  const own = field(label, name, properties);
  own.lastElementChild?.setAttribute("list", `${name}-offers`);
  own.append(
    element(
      "datalist",
      { id: `${name}-offers` },
      ...offers.map((value) => element("option", { value })),
    ),
  );
  return own;
}

/**
 * A form whose results are drawn again as it is changed. A slow reply never replaces a later one.
 * @param {Child[]} fields @param {(values: Values) => Promise<Child[]>} draw
 */
export async function liveForm(fields, draw) {
  const results = element("div", { ariaLive: "polite" });
  const form = /** @type {HTMLFormElement} */ (
    element("form", { onsubmit: () => false }, ...fields)
  );
  for (const [name, value] of Object.entries(remembered())) {
    Object.assign(form.elements.namedItem(name) ?? {}, { value });
  }

  let latest = 0;
  async function redraw() {
    const own = ++latest;
    const values = /** @type {Values} */ (Object.fromEntries(new FormData(form)));
    const drawn = await draw(values).catch((error) => [complaint(error)]);
    if (own === latest) {
      results.replaceChildren(element("div", {}, ...drawn));
    }
  }
  form.oninput = ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    (target instanceof HTMLTextAreaElement ? rememberPrivately : remember)({ [name]: value });
    redraw();
  };
  await redraw();
  return [form, results];
}
