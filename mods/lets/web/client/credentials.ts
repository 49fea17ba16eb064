/** A window's id and token: taken from the URL once, then kept for reloads. */

function fragment(): URLSearchParams {
  return new URLSearchParams(location.hash.slice(1));
}

function take(key: "w" | "t", given: string | undefined): string {
  const value = given || fragment().get(key) || new URLSearchParams(location.search).get(key);
  try {
    if (value) sessionStorage.setItem(`lets.${key}`, value);
    return value || sessionStorage.getItem(`lets.${key}`) || "";
  } catch {
    return value ?? ""; // Storage is blocked: this load works, a reload will not.
  }
}

/** Reads the credentials and wipes the fragment, so that the token is not left in the address bar. */
export function takeCredentials(given: { windowId?: string; token?: string }) {
  const credentials = { windowId: take("w", given.windowId), token: take("t", given.token) };
  if (location.hash) history.replaceState(history.state, "", location.pathname + location.search);
  return credentials;
}

/** Another window's URL differs only in its fragment, so opening it in this tab would load nothing. */
export function reloadForNewWindow(): void {
  if (fragment().has("w") && fragment().has("t")) location.reload();
}
