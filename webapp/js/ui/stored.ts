/** Small values that this browser remembers: preferences and unsent text. */
import { useSyncExternalStore } from "react";

const PREFIX = "talkboard.v1.";
const values = new Map<string, unknown>();
const listeners = new Set<() => void>();

function read(key: string): unknown {
  if (!values.has(key)) {
    try {
      values.set(key, JSON.parse(localStorage[PREFIX + key]));
    } catch {
      values.set(key, undefined); // never stored, damaged, or storage is denied
    }
  }
  return values.get(key);
}

function notify(): void {
  for (const listener of listeners) listener();
}

function write(key: string, value: unknown): void {
  values.set(key, value);
  try {
    if (value === undefined) localStorage.removeItem(PREFIX + key);
    else localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // With storage full or denied, the value lasts as long as the page.
  }
  notify();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

window.addEventListener("storage", ({ key }) => {
  if (key?.startsWith(PREFIX) && values.delete(key.slice(PREFIX.length))) notify();
});

type Stored<T> = [value: T, set: (next: T | ((old: T) => T)) => void, forget: () => void];

/** Like `useState`, for a JSON value that survives a reload and is shared by all who use `key`. */
export function useStored<T>(key: string, initial: T): Stored<T> {
  const orInitial = (value: unknown) => (value === undefined ? initial : (value as T));
  return [
    orInitial(useSyncExternalStore(subscribe, () => read(key))),
    (next) => {
      const value = next instanceof Function ? next(orInitial(read(key))) : next;
      write(key, value === initial ? undefined : value);
    },
    () => write(key, undefined),
  ];
}

/** What the user has typed but not sent. It survives Esc and a reload; forget it once it is sent. */
export function useDraft<T>(key: string, initial: T): Stored<T> {
  return useStored(`draft.${key}`, initial);
}
