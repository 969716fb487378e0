// What became of a request, in plain words.
import { badge, element } from "./page.js";
import { say } from "./words.js";

/** Its name, its tone and what it means. @type {Record<string, string[]>} */
export const STATES = {
  ok: [
    "Checked, no finding",
    "good",
    "The answer was checked, and nothing in it could be proved wrong.",
  ],
  mended: [
    "Mended by a retry",
    "warn",
    "The first answer had a finding. The model was asked again, and the client got the second.",
  ],
  flagged: ["Wrong time", "bad", "The answer has a finding, and the client got it."],
  withheld: ["Call withheld", "bad", "A call had a wrong time, so the client did not get it."],
  partial: ["Checked in part", "warn", "Nothing was found, but the answer was not checked whole."],
  unchecked: [
    "Not checked",
    "plain",
    "The model was given the time, but its answer was not checked.",
  ],
  stale_prompt: [
    "Stale date in the prompt",
    "bad",
    "The application's system prompt names another day as today.",
  ],
  time_missing: ["No time given", "bad", "No note reached the model."],
  passed_through: [
    "Passed through",
    "plain",
    "The request went on untouched, and was not checked.",
  ],
  unread: ["Could not be read", "bad", "It looked like a request to a model, and went on unread."],
  upstream_failed: [
    "Failed upstream",
    "bad",
    "The provider gave an error, or could not be reached.",
  ],
  unanswered: ["No answer seen", "plain", "The client left, or the provider queued the request."],
};

/** @type {Record<number, string>} */
const FAILURES = {
  401: "The provider refused the key ({}).",
  403: "The provider refused the key ({}).",
  429: "The provider's rate limit was reached ({}).",
  503: "The provider was overloaded ({}).",
  504: "The provider did not answer in time ({}).",
  529: "The provider was overloaded ({}).",
};

/** @param {any} record */
export function explanationOf({ state, status, streamed, failures }) {
  if (state !== "upstream_failed") {
    return say(STATES[state][2]);
  }
  if (status === 502 && failures) {
    return say(streamed ? "The stream failed, or ended with an error." : STATES[state][2]);
  }
  return say(FAILURES[status] ?? "The provider gave an error ({}).", status);
}

/** A cause in the application shows beside whatever else happened. @param {any} record */
export function stateOf({ state, verdict, status }) {
  /** @type {Record<string, string>} */
  const causes = {
    stale_prompt: STATES.stale_prompt[0],
    time_missing: STATES.time_missing[0],
    stale_memory: "Stale date in the history",
  };
  const [name, tone] = STATES[state];
  return element(
    "span.states",
    {},
    badge(state === "upstream_failed" ? `${say(name)} (${status})` : name, tone),
    verdict !== state && causes[verdict] && badge(causes[verdict], "bad"),
  );
}
