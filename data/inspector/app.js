import { memoryView } from "./memory.js";
import { complaint, element, field, session } from "./page.js";
import { requestsView } from "./requests.js";
import { searchView } from "./search.js";
import { tryView } from "./try.js";
import { isChinese, say } from "./words.js";

/** @type {Record<string, [string, (detail: string) => Promise<Node[]>]>} */
const VIEWS = {
  try: ["Try it", tryView],
  requests: ["Requests", requestsView],
  memory: ["Memory", memoryView],
  search: ["Search", searchView],
};

const root = document.documentElement;
const [header, main] = document.body.children;
let latest = 0;

/** @param {string} id @param {string} words @param {() => void} change */
function toggle(id, words, change) {
  const onclick = () => {
    change();
    draw();
    document.getElementById(id)?.focus();
  };
  return element("button", { id, onclick }, words);
}

async function draw() {
  const own = ++latest;
  const [asked, detail = ""] = location.hash.slice(1).split("/");
  const name = Object.hasOwn(VIEWS, asked) ? asked : "try";
  const links = Object.entries(VIEWS).map(([key, [title]]) =>
    element("a", { href: `#${key}`, ariaCurrent: key === name ? "page" : null }, say(title)),
  );
  const keepsFocus = header.contains(document.activeElement);
  header.replaceChildren(
    element("h1", {}, "nowline"),
    element("nav", {}, ...links),
    toggle(
      "language",
      isChinese() ? "English" : "中文",
      () => (root.lang = isChinese() ? "en" : "zh"),
    ),
    toggle("theme", say(root.classList.contains("dark") ? "Light" : "Dark"), () =>
      root.classList.toggle("dark"),
    ),
  );
  if (keepsFocus) {
    links[Object.keys(VIEWS).indexOf(name)].focus();
  }

  const drawn = await VIEWS[name][1](detail).catch((error) => [complaint(error)]);
  if (own === latest) {
    main.replaceChildren(...drawn);
  }
}

function askForToken() {
  latest++;
  const token = field("Token", "token", { type: "password", required: true });
  const input = /** @type {HTMLInputElement} */ (token.lastChild);
  const onsubmit = () => {
    session.token = input.value;
    draw();
    return false;
  };
  main.replaceChildren(
    element("p", {}, say("This server needs its token.")),
    element("form", { onsubmit }, token, element("button", {}, say("Continue"))),
  );
  input.focus();
}

root.lang = navigator.language.startsWith("zh") ? "zh" : "en";
root.classList.toggle("dark", matchMedia("(prefers-color-scheme: dark)").matches);
addEventListener("hashchange", draw);
addEventListener("token-needed", askForToken);
draw();
