// The playground for a whole conversation.
import { field, liveForm } from "./forms.js";
import { highlighted, lineIn, noteOf, readingTable } from "./mentions.js";
import { element, quiet, section } from "./page.js";
import { call } from "./server.js";
import { instantFields, instantOf, timeText } from "./time.js";
import { messagesIn, textOf } from "./transcript.js";
import { say } from "./words.js";

const EXAMPLE = `User: Book the dentist for next Tuesday at 3pm.
Assistant: Done.
User: Push it two days later. They wrote:

> Date: March 2, 2026
> Your invoice is due tomorrow.

Is it overdue? Also rename \`today\` in my script.`;

/** @type {Record<string, string>} */
const SPEAKERS = { user: "User", assistant: "Assistant", system: "System", developer: "System" };

/** @param {Record<string, string>} values */
async function results({ text, at, zone, locale }) {
  const asOf = await instantOf(at, zone);
  const messages = await messagesIn(text, asOf, zone);
  if (messages.length === 0) {
    return [quiet(say("Paste a conversation."))];
  }
  const {
    mentions,
    note,
    time_zone: named,
  } = await call("read", { messages, as_of: asOf, time_zone: zone, locale: locale || undefined });
  const newest = messages.findLastIndex(({ role }) => role === "user");
  const turns = messages.map(({ role, content, at: said }, index) => {
    const own = mentions.filter((/** @type {any} */ one) => one.message === index);
    const elsewhere = () =>
      say(
        role === "user"
          ? "It is in its own turn's note."
          : "No line: only the user's words get one.",
      );
    return element(
      "div.turn",
      {},
      quiet(
        [say(SPEAKERS[role] ?? "Tool"), typeof said === "string" && timeText(said, named)]
          .filter(Boolean)
          .join(" · "),
      ),
      highlighted(textOf(content), own),
      own.length > 0 && readingTable(own, named, index === newest ? lineIn(note) : elsewhere),
    );
  });
  return [section("", ...turns), section("", noteOf(note))];
}

export const readView = async () =>
  liveForm(
    [
      field("A conversation, as lines or JSON", "text", { value: EXAMPLE, rows: 9 }, "textarea"),
      ...(await instantFields()),
    ],
    results,
  );
