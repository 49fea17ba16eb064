/** How the person uses the pointer, as a few averages. Counters are totals for this page. */
import type { Point } from "../dom";
import { distance, guarded, pointOf, timer } from "../dom";
import type { Stage } from "../stage";

const REPORT_EVERY_MS = 60_000;
/** A gap between moves is movement up to the first of these, a dwell up to the second, then idleness. */
const MOVING_MS = 200;
const DWELLING_MS = 5000;

function regionOf({ x, y }: Point) {
  const [across, down] = [x / innerWidth - 0.5, y / innerHeight - 0.5];
  if (Math.abs(across) < 1 / 6 && Math.abs(down) < 1 / 6) return "c";
  return `${down < 0 ? "t" : "b"}${across < 0 ? "l" : "r"}` as const;
}

const ratio = (part: number, whole: number, digits = 0) =>
  whole ? Number((part / whole).toFixed(digits)) : 0;

export function createProfile({ lets, signal }: Stage) {
  const started = performance.now();
  const reporting = timer(signal);
  const counts = { summons: 0, picks: 0, dismisses: 0 };
  const secrets = new Set<string>();
  const visits = { tl: 0, tr: 0, bl: 0, br: 0, c: 0 };
  const sums = { moves: 0, pixels: 0, movingMs: 0, dwells: 0, dwellMs: 0, idleMs: 0, clicks: 0 };
  let last: (Point & { at: number }) | undefined;
  let unreported = false;

  function read() {
    const sessionMs = Math.round(performance.now() - started);
    const regions = Object.entries(visits).map(([region, count]) => [region, ratio(count, sums.moves, 2)]);
    return {
      pace: ratio(sums.pixels * 1000, sums.movingMs),
      clickRate: ratio(sums.clicks * 60_000, sessionMs, 1),
      dwell: ratio(sums.dwellMs, sums.dwells),
      regions: Object.fromEntries(regions) as typeof visits,
      idleMs: Math.round(sums.idleMs),
      sessionMs,
      ...counts,
      secrets: [...secrets],
    };
  }

  function report(): void {
    if (!unreported) return;
    unreported = false;
    const profile = read();
    lets.emit("entity.profile", profile);
    guarded(() => localStorage.setItem("lets.profile", JSON.stringify(profile)));
  }

  function noteActivity(): void {
    if (!unreported) reporting.start(REPORT_EVERY_MS, report);
    unreported = true;
  }

  function onMove(event: PointerEvent): void {
    const now = { ...pointOf(event), at: event.timeStamp };
    const gap = now.at - (last ?? now).at;
    if (gap < MOVING_MS) {
      sums.pixels += distance(now, last ?? now);
      sums.movingMs += gap;
    } else if (gap < DWELLING_MS) {
      sums.dwells += 1;
      sums.dwellMs += gap;
    } else sums.idleMs += gap;
    sums.moves += 1;
    visits[regionOf(now)] += 1;
    last = now;
    noteActivity();
  }

  addEventListener("pointermove", onMove, { signal, capture: true, passive: true });
  addEventListener("pointerdown", () => sums.clicks++, { signal, capture: true });
  addEventListener("pagehide", report, { signal });

  return {
    read,
    secrets,
    count(what: keyof typeof counts): void {
      counts[what] += 1;
      noteActivity();
    },
  };
}
