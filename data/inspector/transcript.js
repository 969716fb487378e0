// A pasted conversation: JSON as a client sends it, or lines such as "[2026-03-22 23:45] User: …".
import { instantOf } from "./time.js";
import { say } from "./words.js";

const TURN =
  /^\s*(?:\[(\d{4}-[^\]]+)\]\s*)?\**(?:(user|human|me|you|用户|我)|(assistant|ai|bot|model|助手|客服)|(system|系统)|tool|工具)\**\s*[:：]\**\s*(.*)/i;

/** @param {string} text @returns {any[]} */
function fromLines(text) {
  const messages = [];
  for (const line of text.split(/\r?\n/)) {
    const [opens, at, user, assistant, system, content] = TURN.exec(line) ?? [];
    if (opens) {
      messages.push({
        role: user ? "user" : assistant ? "assistant" : system ? "system" : "tool",
        content,
        at,
      });
    } else if (messages.length > 0) {
      messages[messages.length - 1].content += `\n${line}`;
    } else if (line.trim()) {
      messages.push({ role: "user", content: line });
    }
  }
  return messages;
}

/** @param {string} text @returns {any[]} */
function fromJson(text) {
  try {
    const body = JSON.parse(text);
    return [body.messages ?? body].flat();
  } catch (cause) {
    throw new Error(say("It begins as JSON does, but is not JSON: {}", String(cause)), { cause });
  }
}

/** As the server joins them, so that spans fit. @param {any} content @returns {string} */
export const textOf = (content) =>
  [content]
    .flat()
    .map((part) => part?.text ?? part)
    .filter((part) => typeof part === "string")
    .join("\n\n");

/** A turn with no time of its own is taken to be said at the as-of. @param {string} text @param {string} asOf @param {string} zone */
export async function messagesIn(text, asOf, zone) {
  const messages = /^\s*(\{|\[\s*\{)/.test(text) ? fromJson(text) : fromLines(text);
  return Promise.all(
    messages.map(async (message) => {
      const at =
        message.at ??
        message.created_at ??
        message.timestamp ??
        (message.role === "user" ? asOf : undefined);
      return { ...message, at: typeof at === "string" ? await instantOf(at, zone) : at };
    }),
  );
}
