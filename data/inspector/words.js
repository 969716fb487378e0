import { CHINESE } from "./chinese.js";

export const language = () => document.documentElement.lang;
export const isChinese = () => language() === "zh";

/** @param {string} english @param {Array<string | number>} values What stands for each {}. */
export function say(english, ...values) {
  const words = isChinese() && Object.hasOwn(CHINESE, english) ? CHINESE[english] : english;
  return words.replace(/\{\}/g, (mark) => String(values.shift() ?? mark));
}
