/** What part of the board is in view. It can be asked to move before the canvas exists. */
import type { ReactFlowInstance, Viewport } from "@xyflow/react";
import { prefersStillness } from "../common/window";
import { boundsOf, centreOf, contains } from "./geometry";
import type { Box, Point } from "./model";

export const MIN_ZOOM = 0.25;
export const MAX_ZOOM = 3;
export const ANIMATION_MS = 300;
const TOP_BAR = 52;
const MARGIN = 64;

type Flow = Pick<ReactFlowInstance, "getViewport" | "setViewport" | "screenToFlowPosition">;

let flow: Flow | undefined;
let early: Viewport = { x: 0, y: 0, zoom: 1 };

export const viewport = () => flow?.getViewport() ?? early;

export function attachCamera(instance: Flow): void {
  flow = instance;
  void flow.setViewport(early);
}

export function moveCamera(to: Viewport, animated = true): void {
  early = to;
  const duration = animated && !prefersStillness() && !document.hidden ? ANIMATION_MS : 0;
  void flow?.setViewport(to, { duration, interpolate: "linear" });
}

export const toBoard = (screen: Point): Point => flow?.screenToFlowPosition(screen) ?? screen;

/** The canvas's size, less the strip that an open chat covers. */
function clearArea() {
  const chat = document.querySelector<HTMLElement>(".lets-chat")?.offsetWidth ?? 0;
  return { w: innerWidth - (innerWidth > 3 * chat ? chat : 0), h: innerHeight - TOP_BAR };
}

export function visibleBox(): Box {
  const { x, y, zoom } = viewport();
  const { w, h } = clearArea();
  return { x: -x / zoom, y: -y / zoom, w: w / zoom, h: h / zoom };
}

/** Centres boxes in the view, as large as they fit up to `maxZoom`. */
export function frame(boxes: Box[], maxZoom = 1.15): void {
  if (!boxes.length) return;
  const bounds = boundsOf(boxes);
  const { w, h } = clearArea();
  const fitting = Math.min((w - 2 * MARGIN) / bounds.w, (h - 2 * MARGIN) / bounds.h);
  const zoom = Math.max(MIN_ZOOM, Math.min(fitting, maxZoom));
  // What is too large to fit may be empty at its middle, so it is shown around its first box.
  const centre = centreOf(fitting < MIN_ZOOM / 2 ? (boxes[0] ?? bounds) : bounds);
  moveCamera({ x: w / 2 - centre.x * zoom, y: h / 2 - centre.y * zoom, zoom });
}

/** Moves a drawing that is all in view out from under a panel that has opened over it. */
export function clearOf(panel: Element, boxes: Box[]): void {
  const corner = toBoard(panel.getBoundingClientRect());
  const { x, y, zoom } = viewport();
  const whole = { x: -x / zoom, y: -y / zoom, w: innerWidth / zoom, h: (innerHeight - TOP_BAR) / zoom };
  const covered = boxes.some((box) => box.x + box.w > corner.x && box.y + box.h > corner.y);
  if (covered && contains(whole, boundsOf(boxes))) reveal(boxes);
}

/** Brings boxes into view by the shortest pan, and zooms out only if they do not fit. */
export function reveal(boxes: Box[]): void {
  const [view, bounds] = [visibleBox(), boundsOf(boxes)];
  if (!boxes.length || contains(view, bounds)) return;
  const { x, y, zoom } = viewport();
  const margin = MARGIN / zoom;
  const overhang = (start: number, size: number, viewStart: number, viewSize: number) =>
    Math.min(start - margin - viewStart, 0) + Math.max(start + size + margin - viewStart - viewSize, 0);
  if (bounds.w + 2 * margin > view.w || bounds.h + 2 * margin > view.h) frame(boxes, zoom);
  else {
    const across = overhang(bounds.x, bounds.w, view.x, view.w);
    moveCamera({ x: x - across * zoom, y: y - overhang(bounds.y, bounds.h, view.y, view.h) * zoom, zoom });
  }
}
