/** The gestures that are the companion's secrets. Dragging it and its nightcap are found in index.ts. */
import type { Point } from "../dom";
import { distance, pointOf } from "../dom";
import type { Stage } from "../stage";

const KONAMI = "↑↑↓↓←→←→ba";
const ARROWS: Record<string, string> = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const BOOP_CLICKS = 5;
const PAUSE_MS = 900;
const DIZZY_TURNS = 1.75;
const DIZZY_RADIUS = 170;

interface Subject {
  sprite: HTMLElement;
  name(): string;
  position(): Point;
  found(secret: string): void;
}

export function watchSecrets({ signal }: Stage, { sprite, name, position, found }: Subject): void {
  let typed = "";
  let clicks = { count: 0, at: 0 };
  let circling = { angle: 0, swept: 0, at: 0 };

  function onKey(event: KeyboardEvent): void {
    const key = ARROWS[event.key] ?? event.key;
    if (key?.length !== 1 || (event.target as HTMLInputElement).type === "password") return;
    typed = (typed + key.toLowerCase()).slice(-32);
    if (typed.endsWith(KONAMI)) found("disco");
    else if (typed.endsWith(name().toLowerCase())) found("dance");
  }

  function onClick({ timeStamp: at }: MouseEvent): void {
    clicks = { count: at - clicks.at < PAUSE_MS ? clicks.count + 1 : 1, at };
    if (clicks.count % BOOP_CLICKS === 0) found("boop");
  }

  function onMove(event: PointerEvent): void {
    const centre = position();
    const angle = Math.atan2(event.y - centre.y, event.x - centre.x);
    const turn = Math.atan2(Math.sin(angle - circling.angle), Math.cos(angle - circling.angle));
    const near = distance(pointOf(event), centre) < DIZZY_RADIUS;
    const unbroken = near && event.timeStamp - circling.at < PAUSE_MS && Math.abs(turn) < 2;
    circling = { angle, swept: unbroken ? circling.swept + turn : 0, at: event.timeStamp };
    if (Math.abs(circling.swept) < DIZZY_TURNS * 2 * Math.PI) return;
    circling.swept = 0;
    found("dizzy");
  }

  addEventListener("keydown", onKey, { signal, capture: true });
  addEventListener("pointermove", onMove, { signal, capture: true, passive: true });
  sprite.addEventListener("click", onClick);
  sprite.addEventListener("dblclick", () => found("spin"));
}
