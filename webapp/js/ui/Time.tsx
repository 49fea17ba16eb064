import { useSyncExternalStore } from "react";

const MINUTE = 60_000;
const UNITS = [
  ["d", 1440 * MINUTE],
  ["h", 60 * MINUTE],
  ["m", MINUTE],
] as const;
const listeners = new Set<() => void>();

// All times on the page share one slow timer.
setInterval(() => {
  for (const listener of listeners) listener();
}, MINUTE / 2);

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function clockTime(date: Date): string {
  const today = date.toDateString() === new Date().toDateString();
  return (today ? TIME : DAY_AND_TIME).format(date);
}

const TIME = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

type Format = "ago" | "short" | "clock";

function describe(at: number, format: Format): string {
  if (format === "clock") return clockTime(new Date(at));
  const elapsed = Date.now() - at;
  const unit = UNITS.find(([, size]) => elapsed >= size);
  if (!unit) return format === "ago" ? "just now" : "now";
  return `${Math.floor(elapsed / unit[1])}${unit[0]}${format === "ago" ? " ago" : ""}`;
}

/** A moment in epoch milliseconds, as "5m ago", "5m" or "14:05". */
export function Time({ at, format = "ago" }: { at: number; format?: Format }) {
  const text = useSyncExternalStore(subscribe, () => describe(at, format));
  const date = new Date(at);
  return (
    <time dateTime={date.toJSON()} data-tip={DAY_AND_TIME.format(date)}>
      {text}
    </time>
  );
}
