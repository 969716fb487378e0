// The filters that the audit's views share.
import { codeText } from "./findings.js";
import { choice, field } from "./forms.js";
import { link, paragraph, section } from "./page.js";
import { address, here } from "./place.js";
import { STATES } from "./states.js";
import { say } from "./words.js";

export const searchField = () =>
  field("Part of an id, model or expression", "search", { type: "search" });
export const stateField = () =>
  choice("State", "state", [
    ["", say("All")],
    ...Object.entries(STATES).map(([state, [name]]) => [state, say(name)]),
  ]);
export const scopeFields = () => [
  field("Model", "model"),
  field("Profile", "profile"),
  field("Period", "period", { placeholder: say("past 7 days") }),
];

/** @param {Record<string, string>} values */
export const given = (values) =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value));

/** @param {string} name A tool's, or "-". */
export const toolText = (name) => (name === "-" ? say("The answer's text") : name);

/** Links bring these, and the form has no field for them. */
export function findingFilter() {
  const { tool = "", code = "", ...rest } = here().values;
  const words = [tool && toolText(tool), code && codeText(code)].filter(Boolean).join(": ");
  return {
    filter: given({ tool, code }),
    line:
      words &&
      paragraph(
        say("Only findings of {}. ", words),
        link(address("requests", rest), say("Show all")),
      ),
  };
}

/** @param {object} filter */
export const nothingFor = (filter) =>
  section(
    "",
    Object.keys(filter).length > 0
      ? say("No request matches.")
      : say(
          "No requests yet. Point a client's base URL at {}, or run nowline demo.",
          `${location.origin}/v1`,
        ),
  );
