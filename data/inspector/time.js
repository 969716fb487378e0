// No time is shown without its zone.
import { field, suggesting } from "./forms.js";
import { browserZone, call } from "./server.js";
import { say } from "./words.js";

/** @param {string} zone As the server names it: an IANA name, or an offset such as +08:00. */
export const zoneText = (zone) => (/^[+-]/.test(zone) ? `UTC${zone}` : zone);

/** @param {string | number} instant @param {string} zone */
export function timeText(instant, zone) {
  const [offset, sign, hours, minutes] = /^([+-])(\d\d):(\d\d)$/.exec(zone) ?? [];
  const shift = offset ? Number(`${sign}60000`) * (60 * Number(hours) + Number(minutes)) : 0;
  try {
    const moved = new Date(new Date(instant).getTime() + shift);
    return `${moved.toLocaleString("sv", { timeZone: offset ? "UTC" : zone }).slice(0, 16)} ${zoneText(zone)}`;
  } catch {
    return timeText(instant, "UTC"); // The server's zones may be newer than the browser's.
  }
}

/** @param {{start: string | null, end: string | null}} range */
export const rangeText = ({ start, end }) =>
  start === end ? `${start}` : `${start ?? "…"} – ${end ?? "…"}`;

/** @param {any} reading @param {string} zone */
export function readingText({ kind, grain, range, instants }, zone) {
  if (kind === "instant") {
    return timeText(instants.from, zone);
  }
  const ends = [instants?.from, instants?.until].map((end) => (end ? timeText(end, zone) : "…"));
  return ["second", "minute", "hour"].includes(grain) ? ends.join(" – ") : rangeText(range);
}

/** @param {Record<string, any>} properties */
export const zoneField = (properties) =>
  suggesting("Time zone", "zone", Intl.supportedValuesOf("timeZone"), properties);

/** Each language that the server reads, in its likeliest region. */
const locales = () =>
  (document.querySelector("meta[name=languages]")?.getAttribute("content") ?? "")
    .split(" ")
    .map((tag) => `${tag}-${new Intl.Locale(tag).maximize().region}`);

/** The fields `at`, `zone` and `locale`, set to the server's present. */
export async function instantFields() {
  const now = await call("now");
  const value = `${now.local_date}T${now.local_time.slice(0, 5)}`;
  return [
    field("Instant, on the zone's clocks", "at", { type: "datetime-local", value }),
    zoneField({ value: browserZone }),
    suggesting("Locale", "locale", locales(), { placeholder: say("From the text") }),
  ];
}

/** @param {string} text A date and time on a zone's clocks. @param {string} zone @returns {Promise<string>} */
export async function instantOf(text, zone) {
  const read = await call("resolve", { text, time_zone: zone });
  const instant = (read.instants ?? read.candidates?.[0].instants)?.from;
  if (!instant) {
    throw new Error(read.reason);
  }
  return instant;
}
