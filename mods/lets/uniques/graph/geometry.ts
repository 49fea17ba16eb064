/** Boxes, free places and the curves between nodes. Numbers in, numbers out. */
import type { Box, GraphNode, Point } from "./model";

const CELL = 32;
const FRAME_MARGIN = 24;
const FRAME_TITLE = 22;

export const centreOf = ({ x, y, w, h }: Box): Point => ({ x: x + w / 2, y: y + h / 2 });

export function centredOn<Sized extends Box>(box: Sized, { x, y }: Point): Sized {
  return { ...box, x: Math.round(x - box.w / 2), y: Math.round(y - box.h / 2) };
}

export function boundsOf(boxes: Box[]): Box {
  const least = (value: (box: Box) => number) =>
    boxes.reduce((low, box) => Math.min(low, value(box)), Infinity);
  const [x, y] = [least((box) => box.x), least((box) => box.y)];
  return { x, y, w: -least((box) => -box.x - box.w) - x, h: -least((box) => -box.y - box.h) - y };
}

export function contains(outer: Box, inner: Box): boolean {
  const across = inner.x >= outer.x && inner.x + inner.w <= outer.x + outer.w;
  return across && inner.y >= outer.y && inner.y + inner.h <= outer.y + outer.h;
}

/** A group holds whatever lies inside its frame. */
export const membersOf = (group: GraphNode, nodes: GraphNode[]) =>
  nodes.filter((node) => node.id !== group.id && contains(group, node));

export function frameAround(boxes: Box[]): Box {
  const { x, y, w, h } = boundsOf(boxes);
  const top = FRAME_MARGIN + FRAME_TITLE;
  return { x: x - FRAME_MARGIN, y: y - top, w: w + 2 * FRAME_MARGIN, h: h + top + FRAME_MARGIN };
}

/** `box`, moved as little as it takes to clear the nodes: first up or down, then a column to the right. */
export function freePlace<Sized extends Box>(box: Sized, nodes: GraphNode[]): Sized {
  const obstacles = nodes.filter((node) => node.kind !== "group");
  for (let x = box.x; ; x += box.w + CELL) {
    const column = obstacles.filter((node) => node.x < x + box.w + CELL && x < node.x + node.w + CELL);
    const gap = CELL * 0.75;
    const tops = [box.y, ...column.flatMap((node) => [node.y + node.h + gap, node.y - box.h - gap])];
    const y = tops
      .filter((top) => Math.abs(top - box.y) <= 12 * CELL)
      .sort((a, b) => Math.abs(a - box.y) - Math.abs(b - box.y) || b - a)
      .find((top) => column.every((node) => top >= node.y + node.h + gap || top + box.h + gap <= node.y));
    if (y !== undefined) return { ...box, x, y };
  }
}

export function besides<Sized extends Box>(box: Sized, neighbour: Box, gap = 80): Sized {
  return centredOn(box, { x: neighbour.x + neighbour.w + gap + box.w / 2, y: centreOf(neighbour).y });
}

/** The curve from the nearest side of one box to that of another. `shift` parts two opposite edges. */
export function curveBetween(from: Box, to: Box, shift = 0) {
  const [a, b] = [centreOf(from), centreOf(to)];
  if (a.x === b.x && a.y === b.y) {
    const path = `M${a.x - 16} ${from.y}c-24 -52 56 -52 32 -2`;
    return { path, middle: { x: a.x, y: from.y - 40 } };
  }
  const gapAcross = Math.abs(b.x - a.x) - (from.w + to.w) / 2;
  const gapDown = Math.abs(b.y - a.y) - (from.h + to.h) / 2;
  const sideways = gapAcross > 56 ? gapDown < 40 || gapDown > 130 || gapAcross < 200 : gapAcross > gapDown;
  const [dx, dy] = sideways ? [Math.sign(b.x - a.x), 0] : [0, Math.sign(b.y - a.y)];
  const side = (centre: Point, box: Box, way: number, clearance: number) => ({
    x: centre.x + way * dx * (box.w / 2 + clearance) + dy * shift,
    y: centre.y + way * dy * (box.h / 2 + clearance) - dx * shift,
  });
  const [start, end] = [side(a, from, 1, 0), side(b, to, -1, 2)];
  const pull = Math.max((sideways ? gapAcross : gapDown) / 2, 16);
  const controls = `${start.x + dx * pull} ${start.y + dy * pull} ${end.x - dx * pull} ${end.y - dy * pull}`;
  return {
    path: `M${start.x} ${start.y}C${controls} ${end.x} ${end.y}`,
    middle: { x: (start.x + end.x) / 2, y: (start.y + end.y) / 2 },
  };
}
