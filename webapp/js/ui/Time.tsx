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
  return (today ? time : dayAndTime)(date);
}

/** Made at its first use: a page's first format loads the locale, which the first paint can do without. */
function formatter(options: Intl.DateTimeFormatOptions): (date: Date) => string {
  let made: Intl.DateTimeFormat | undefined;
  return (date) => {
    made ??= new Intl.DateTimeFormat(undefined, options);
    return made.format(date);
  };
}

const time = formatter({ timeStyle: "short" });
const dayAndTime = formatter({ dateStyle: "medium", timeStyle: "short" });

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
    <time
      dateTime={date.toJSON()}
      data-tip=""
      onPointerEnter={(event) => event.currentTarget.setAttribute("data-tip", dayAndTime(date))}
    >
      {text}
    </time>
  );
}
