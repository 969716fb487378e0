/** The token is held for as long as the page is open, and never stored. */
export const access = { token: "" };

export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

/** @param {string} operation @param {Record<string, unknown>} fields @param {string} [profile] @returns {Promise<any>} */
export async function call(operation, fields = {}, profile) {
  const mount = profile ? `p/${encodeURIComponent(profile)}/` : "";
  const response = await fetch(`${mount}nowline/v1/${operation}`, {
    method: "POST",
    headers: access.token ? { Authorization: `Bearer ${access.token}` } : {},
    body: JSON.stringify({ time_zone: browserZone, ...fields }),
  });
  const reply = await response.json();
  if (response.status === 401) {
    dispatchEvent(new Event("token-needed"));
  }
  if (!response.ok) {
    throw new Error(reply.error.message);
  }
  return reply;
}
