import {
  badge,
  call,
  element,
  field,
  liveForm,
  localTime,
  rangeText,
  section,
  session,
  table,
} from "./page.js";
import { say } from "./words.js";

/** @param {Record<string, string>} values */
async function results({ conversation, zone }) {
  const { values = {}, prompt } = conversation
    ? await call("recall", { conversation, time_zone: zone })
    : { prompt: "" };
  if (!prompt) {
    return [
      section(
        "",
        say(
          "Nothing is remembered for this conversation. Store values with nowline remember, or POST /nowline/v1/remember.",
        ),
      ),
    ];
  }
  session.zone = zone;
  const rows = Object.entries(values).map(([key, { value, range, updated_at, stale }]) => [
    key,
    (typeof value === "string" ? value : JSON.stringify(value)) +
      (range ? ` (${rangeText(range)})` : ""),
    localTime(updated_at),
    stale ? badge("stale", "warn") : badge("fresh", "good"),
  ]);
  return [
    section("", table(["Key", "Value", "Updated", "State"], rows)),
    section(say("The prompt block"), element("pre", {}, prompt)),
  ];
}

export async function memoryView() {
  const { records } = await call("audit", { limit: 1 });
  return liveForm(
    [
      field("Conversation", "conversation", { value: records[0]?.conversation ?? "" }),
      field("Time zone", "zone", { value: records[0]?.time_zone ?? session.zone }),
    ],
    results,
  );
}
