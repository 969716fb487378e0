// What an operator needs before turning on `retry` or `block`.
import { given, nothingFor, scopeFields, toolText } from "./filters.js";
import { codeText } from "./findings.js";
import { liveForm } from "./forms.js";
import { link, paragraph, percent, quiet, section, table } from "./page.js";
import { address } from "./place.js";
import { call } from "./server.js";
import { say } from "./words.js";

/** @param {any} tool @param {Record<string, string>} filter */
function toolSection({ name, stopped, checked, codes }, filter) {
  const rows = codes.map((/** @type {any} */ code) => [
    link(address("requests", { ...filter, tool: name, code: code.name }), codeText(code.name)),
    ...[code.stopped, code.delivered, code.mended, code.withheld].map(String),
  ]);
  const share = say("{} of {} checked replies ({})", stopped, checked, percent(stopped / checked));
  return section(
    toolText(name),
    paragraph(stopped > 0 ? link(address("requests", { ...filter, tool: name }), share) : share),
    name === "-" &&
      quiet(say("Text is never withheld, and is retried only if it was not streamed.")),
    rows.length > 0 &&
      table(["Finding", "Replies", "Reached the client", "Mended", "Withheld"], rows),
  );
}

export const stopsView = () =>
  liveForm(scopeFields(), async (values) => {
    const filter = given(values);
    const { tools, unchecked } = await call("stops", filter);
    if (tools.length + unchecked === 0) {
      return [nothingFor(filter)];
    }
    return [
      paragraph(
        say(
          "With retry, the model is asked again after each of these replies. With block, a call that is still wrong is withheld. Read the examples first: any false alarm is among them.",
        ),
      ),
      ...tools.map((/** @type {any} */ tool) => toolSection(tool, filter)),
      unchecked > 0 && quiet(say("Requests with no checked reply: {}", unchecked)),
    ];
  });
