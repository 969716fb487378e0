// Where the operator is, as #view/detail?filters&y=scroll. So Back, a reload and a link all restore it.

export function here() {
  const [, name, detail, query] = /^#?([^/?]*)\/?([^?]*)\??(.*)$/.exec(location.hash) ?? [];
  const { y, ...values } = Object.fromEntries(new URLSearchParams(query));
  return { name, detail, values, scroll: Number(y) || 0 };
}

/** @param {string} path @param {Record<string, unknown>} values */
export function address(path, values = {}) {
  const given = Object.entries(values).filter(([, value]) => value);
  const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)])).toString();
  return `#${path}${query && "?"}${query}`;
}

/** Changes the present entry of the history. @param {Record<string, unknown>} values */
export function remember(values) {
  const { name, detail, values: known, scroll } = here();
  const path = detail ? `${name}/${detail}` : name;
  history.replaceState(history.state, "", address(path, { ...known, y: scroll, ...values }));
}

/** Pasted text may be private, so it stays with the history's entry and out of its URL. @param {Record<string, string>} texts */
export const rememberPrivately = (texts) =>
  history.replaceState({ ...history.state, ...texts }, "");

/** @returns {Record<string, string>} */
export const remembered = () => ({ ...here().values, ...history.state });
