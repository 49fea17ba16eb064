/** JSON in this browser's own storage, which may be full, denied or wiped at any time. */

const PREFIX = "talkboard/";
type Area = "localStorage" | "sessionStorage";

export function readLocal<T>(key: string, area: Area = "localStorage"): T | undefined {
  try {
    return JSON.parse(window[area].getItem(PREFIX + key) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Store a value or, with undefined, delete it. Says whether that worked. */
export function writeLocal(key: string, value: unknown, area: Area = "localStorage"): boolean {
  try {
    if (value === undefined) window[area].removeItem(PREFIX + key);
    else window[area].setItem(PREFIX + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
