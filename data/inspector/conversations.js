import { given, nothingFor, scopeFields, searchField } from "./filters.js";
import { liveForm } from "./forms.js";
import { badge, element, link, quiet, section, table } from "./page.js";
import { address } from "./place.js";
import { call } from "./server.js";
import { timeText } from "./time.js";
import { say } from "./words.js";

/** @param {any} conversation */
const rowOf = ({
  id,
  named,
  profile,
  last_request: last,
  as_of: asOf,
  time_zone: zone,
  model,
  requests,
  flagged,
}) => [
  element(
    "div",
    {},
    link(
      address("requests", named ? { conversation: id, profile } : { search: id }),
      named ? id : say("Unnamed, …{}", id.slice(-6)),
    ),
    profile && quiet(profile),
  ),
  link(`#requests/${last}`, timeText(asOf, zone)),
  model,
  String(requests),
  flagged > 0 && badge(String(flagged), "bad"),
  named && link(address("memory", { conversation: id, profile }), say("Show")),
];

export const conversationsView = () =>
  liveForm([searchField(), ...scopeFields()], async (values) => {
    const filter = given(values);
    const { conversations, count } = await call("conversations", filter);
    const list = section(
      "",
      table(
        ["Conversation", "Newest request", "Model", "Requests", "With findings", "Memory"],
        conversations.map(rowOf),
      ),
      count > conversations.length &&
        quiet(
          say("These are the newest {} of {}. Search to find others.", conversations.length, count),
        ),
    );
    return [count > 0 ? list : nothingFor(filter)];
  });
