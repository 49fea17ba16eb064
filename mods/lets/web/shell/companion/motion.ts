/**
 * Where the companion is. It follows on a slack leash, so that the pointer can walk up to it, and it
 * comes to rest only where it covers no control. Nothing runs while it is still.
 */
import type { Point } from "../dom";
import { clamp, distance, pointOf, timer } from "../dom";
import type { Stage } from "../stage";

const RADIUS = 28;
const SLACK = 70;
const SETTLE_MS = 140;
const CONTROLS = `a, button, input, select, textarea, label, summary, [contenteditable], [role=button],
  [role=toolbar], [draggable=true], [data-node], .lets-card, .lets-chat`;
/** Turns away from the wanted direction, in the order in which resting places are tried. */
const TURNS = [0, 1, -1, 2, -2, 3, -3, 4].map((eighth) => (eighth * Math.PI) / 4);
const PROBES = [-22, 0, 22].flatMap((x) => [-22, 0, 22].map((y) => ({ x, y })));

interface Follower {
  /** The element that is moved. */
  anchor: HTMLElement;
  traits(): { speed: number; distance: number };
  /** False while it is hidden, held or showing its menu. */
  isFree(): boolean;
}

const inWindow = ({ x, y }: Point): Point => ({
  x: clamp(x, RADIUS + 4, innerWidth - RADIUS - 4),
  y: clamp(y, RADIUS + 4, innerHeight - RADIUS - 4),
});

export function createMotion({ signal }: Stage, { anchor, traits, isFree }: Follower) {
  const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");
  const settling = timer(signal);
  let position = inWindow({ x: innerWidth - 96, y: innerHeight - 96 });
  let goal = position;
  let pointer: Point | undefined;
  let pressed = false;
  let frame = 0;
  let pinnedUntil = 0;

  const restDistance = () => 56 + 90 * traits().distance;

  function draw(): void {
    anchor.style.translate = `${Math.round(position.x)}px ${Math.round(position.y)}px`;
    anchor.dataset.side = position.x > innerWidth - 330 ? "left" : "right";
    anchor.dataset.half = position.y > innerHeight / 2 ? "low" : "high";
  }

  function jump(to: Point): void {
    cancelAnimationFrame(frame);
    frame = 0;
    goal = position = inWindow(to);
    anchor.removeAttribute("data-moving");
    draw();
  }

  function glide(to: Point): void {
    goal = inWindow(to);
    if (reducedMotion.matches) jump(goal);
    else if (!frame) {
      let before = performance.now();
      const step = (now: number) => {
        const share = 1 - Math.exp((-Math.max(now - before, 0) / 1000) * (4 + 12 * traits().speed));
        before = now;
        position = {
          x: position.x + (goal.x - position.x) * share,
          y: position.y + (goal.y - position.y) * share,
        };
        draw();
        if (distance(position, goal) < 1.5) jump(goal);
        else frame = requestAnimationFrame(step);
      };
      anchor.setAttribute("data-moving", "");
      frame = requestAnimationFrame(step);
    }
  }

  function coversControl(spot: Point): boolean {
    return PROBES.some(({ x, y }) => {
      const under = document
        .elementsFromPoint(spot.x + x, spot.y + y)
        .find((found) => !anchor.contains(found));
      return under && (under.closest(CONTROLS) || getComputedStyle(under).cursor === "pointer");
    });
  }

  const around = (centre: Point, angle: number, radius: number) =>
    inWindow({ x: centre.x + Math.cos(angle) * radius, y: centre.y + Math.sin(angle) * radius });
  const bearing = (from: Point, to: Point) => Math.atan2(to.y - from.y, to.x - from.x);

  /** The nearest free place around `centre`, starting in the direction `angle`. */
  function restingPlace(centre: Point, angle: number): Point {
    const spots = [1, 1.6, 2.6]
      .flatMap((reach) => TURNS.map((turn) => around(centre, angle + turn, restDistance() * reach)))
      .filter((spot) => !pointer || distance(spot, pointer) > RADIUS * 1.6);
    return spots.find((spot) => !coversControl(spot)) ?? spots[0] ?? centre;
  }

  /** Once things are quiet, steps off any control that it has ended up on. */
  function makeWay(): void {
    settling.start(SETTLE_MS, () => {
      if (!isFree() || pressed || performance.now() < pinnedUntil) return;
      const beingReached = pointer && distance(pointer, goal) < RADIUS;
      if (beingReached || !coversControl(goal)) return;
      const centre = pointer && distance(pointer, goal) < 3 * restDistance() ? pointer : goal;
      glide(restingPlace(centre, bearing(centre, goal)));
    });
  }

  function onPointer(event: PointerEvent): void {
    const before = pointer;
    pointer = pointOf(event);
    pressed = event.buttons !== 0;
    anchor.toggleAttribute("data-aside", pressed && !anchor.contains(event.target as Node));
    if (!isFree() || pressed) return;
    const angle = bearing(position, pointer);
    anchor.style.setProperty(
      "--lets-look",
      `${(Math.cos(angle) * 2).toFixed(1)}px ${Math.sin(angle).toFixed(1)}px`,
    );
    const gap = distance(goal, pointer);
    const leaving = !before || gap > distance(goal, before);
    const follows = !reducedMotion.matches && performance.now() > pinnedUntil;
    if (follows && leaving && gap > restDistance() + (frame ? 0 : SLACK)) {
      glide(around(pointer, angle + Math.PI, restDistance()));
    }
    makeWay();
  }

  for (const type of ["pointermove", "pointerdown", "pointerup"] as const) {
    addEventListener(type, onPointer, { signal, capture: true, passive: true });
  }
  addEventListener("keyup", makeWay, { signal, capture: true });
  addEventListener("scroll", makeWay, { signal, capture: true, passive: true });
  addEventListener("resize", () => jump(position), { signal });
  signal.addEventListener("abort", () => cancelAnimationFrame(frame));
  draw();

  return {
    jump,
    makeWay,
    position: () => ({ x: Math.round(position.x), y: Math.round(position.y) }),
    pointer: () => pointer,
    beside: (point: Point) => restingPlace(point, Math.PI / 4),
    /** Goes somewhere on purpose, and stays long enough to be noticed there. */
    visit(to: Point): void {
      pinnedUntil = performance.now() + 4000;
      glide(to);
    },
  };
}
