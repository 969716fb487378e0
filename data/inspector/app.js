import { conversationsView } from "./conversations.js";
import { field } from "./forms.js";
import { memoryView } from "./memory.js";
import { complaint, element, paragraph } from "./page.js";
import { here, remember } from "./place.js";
import { readView } from "./read.js";
import { requestsView } from "./requests.js";
import { searchView } from "./search.js";
import { access } from "./server.js";
import { stopsView } from "./stops.js";
import { tryView } from "./try.js";
import { isChinese, say } from "./words.js";

/** @type {Record<string, [string, (detail: string) => Promise<import("./page.js").Child[]>]>} */
const VIEWS = {
  try: ["Try it", tryView],
  read: ["Read", readView],
  requests: ["Requests", requestsView],
  conversations: ["Conversations", conversationsView],
  stops: ["Stops", stopsView],
  memory: ["Memory", memoryView],
  search: ["Search", searchView],
};

const root = document.documentElement;
const [header, main] = document.body.children;
let latest = 0;
/** The view on the page. A scroll that ends after the address has changed is not the next one's. */
let shown = "";
let typedToken = "";

/** @param {string} id @param {string} words @param {string} next The choice, which outlasts the page. */
function toggle(id, words, next) {
  const onclick = () => {
    localStorage.setItem(id, next);
    draw();
    document.getElementById(id)?.focus({ preventScroll: true });
  };
  return element("button", { id, onclick }, words);
}

/** @param {string} name */
function drawHeader(name) {
  root.lang =
    localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");
  const theme = localStorage.getItem("theme");
  const isDark = root.classList.toggle(
    "dark",
    theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches,
  );
  const links = Object.entries(VIEWS).map(([key, [title]]) =>
    element("a", { href: `#${key}`, ariaCurrent: key === name ? "page" : null }, say(title)),
  );
  const keepsFocus = header.contains(document.activeElement);
  header.replaceChildren(
    element("h1", {}, "nowline"),
    element("nav", {}, ...links),
    toggle("language", isChinese() ? "English" : "中文", isChinese() ? "en" : "zh"),
    toggle("theme", say(isDark ? "Light" : "Dark"), isDark ? "light" : "dark"),
  );
  if (keepsFocus) {
    links[Object.keys(VIEWS).indexOf(name)].focus({ preventScroll: true });
  }
}

async function draw() {
  const own = ++latest;
  const { name: asked, detail, scroll } = here();
  const name = Object.hasOwn(VIEWS, asked) ? asked : "try";
  shown = "";
  drawHeader(name);
  const drawn = await VIEWS[name][1](detail).catch((error) => [complaint(error)]);
  if (own === latest) {
    main.replaceChildren(element("div", {}, ...drawn));
    scrollTo(0, scroll);
    shown = `${asked}/${detail}`;
  }
}

function askForToken() {
  latest++;
  const token = field("Token", "token", {
    type: "password",
    required: true,
    value: typedToken,
    pattern: "[ -~]+",
  });
  const input = /** @type {HTMLInputElement} */ (token.lastChild);
  const oninput = () => (typedToken = input.value);
  const onsubmit = () => {
    access.token = input.value.trim();
    draw();
    return false;
  };
  main.replaceChildren(
    access.token
      ? complaint(new Error(say("The server refused that token.")))
      : paragraph(say("This server needs its token.")),
    element("form", { onsubmit, oninput }, token, element("button", {}, say("Continue"))),
  );
  input.select();
}

function rememberScroll() {
  const y = Math.round(scrollY);
  const { name, detail, scroll } = here();
  if (shown === `${name}/${detail}` && y !== scroll) {
    remember({ y });
  }
}

history.scrollRestoration = "manual";
addEventListener("scrollend", rememberScroll);
// Not every browser has scrollend.
addEventListener("click", rememberScroll, { capture: true });
addEventListener("hashchange", draw);
addEventListener("token-needed", askForToken);
draw();
