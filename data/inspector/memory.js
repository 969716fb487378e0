import { field, liveForm, suggesting } from "./forms.js";
import { badge, element, quiet, section, table } from "./page.js";
import { browserZone, call } from "./server.js";
import { rangeText, timeText, zoneField, zoneText } from "./time.js";
import { say } from "./words.js";

const NOTHING =
  "Nothing is remembered for this conversation. Store values with nowline remember, or POST /nowline/v1/remember.";

/** Whether a value is stale depends on the user's midnight, so the zone is the conversation's own. @param {Record<string, string>} values */
async function zoneFor({ conversation, profile, zone }) {
  if (zone) {
    return [zone, "Days end in {}."];
  }
  const { records } = await call("audit", { conversation, profile });
  const own = records.find(
    (/** @type {any} */ one) => (one.profile ?? "") === profile && one.zone_from !== "unknown",
  );
  return own
    ? [own.time_zone, "Days end in {}, the zone of its newest request."]
    : [browserZone, "No request gives its zone, so days end in yours, {}."];
}

/** @param {Record<string, string>} form */
async function results(form) {
  const { conversation, profile } = form;
  if (!conversation) {
    return [section("", say(NOTHING))];
  }
  const [zone, why] = await zoneFor(form);
  const {
    values,
    prompt,
    time_zone: named,
  } = await call("recall", { conversation, time_zone: zone }, profile);
  const rows = Object.entries(values).map(([key, { value, range, updated_at: updated, stale }]) => [
    key,
    (typeof value === "string" ? value : JSON.stringify(value)) +
      (range ? ` (${rangeText(range)})` : ""),
    timeText(updated, named),
    stale ? badge("stale", "warn") : badge("fresh", "good"),
  ]);
  return rows.length === 0
    ? [section("", say(NOTHING))]
    : [
        section(
          "",
          quiet(say(why, zoneText(named))),
          table(["Key", "Value", "Updated", "State"], rows),
        ),
        section(say("The prompt block"), element("pre", {}, prompt)),
      ];
}

export async function memoryView() {
  const { records } = await call("audit", { limit: 200 });
  const names = [
    ...new Set(records.map((/** @type {any} */ one) => one.conversation).filter(Boolean)),
  ];
  return liveForm(
    [
      suggesting("Conversation", "conversation", names, { value: names[0] ?? "" }),
      field("Profile", "profile"),
      zoneField({ placeholder: say("The conversation's own") }),
    ],
    results,
  );
}
