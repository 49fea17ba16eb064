/** The line between two cards: which sides it joins, and how it bends. */
import { type Box, centre, clamp, type Occupied, type Point } from "./boxes";

/** A cubic Bézier curve. */
export type Curve = readonly [start: Point, pullStart: Point, pullEnd: Point, end: Point];

/** A side of a card, as the direction that points out of it. */
type Side = Point;
const LEFT = { x: -1, y: 0 };
const RIGHT = { x: 1, y: 0 };
const TOP = { x: 0, y: -1 };
const BOTTOM = { x: 0, y: 1 };

const GAP = 3;
const HEAD = 9;
/** How far a line stands off when it goes round the cards between its ends. */
const DETOUR = 64;
const SAMPLES = 24;

function step(from: Point, direction: Point, distance: number): Point {
  return { x: from.x + direction.x * distance, y: from.y + direction.y * distance };
}

/** Where a line meets a side. It leans towards its other end, so that lines on one side fan out. */
function port(box: Box, side: Side, towards: Point): Point {
  const middle = centre(box);
  const lean = (offset: number, length: number) => (0.25 * length * offset) / (Math.abs(offset) + 2 * length);
  return side.x === 0
    ? {
        x: middle.x + 1.6 * lean(towards.x - middle.x, box.width),
        y: middle.y + side.y * (box.height / 2 + GAP),
      }
    : { x: middle.x + side.x * (box.width / 2 + GAP), y: middle.y + lean(towards.y - middle.y, box.height) };
}

function join(from: Box, out: Side, to: Box, into: Side): Curve {
  const start = port(from, out, centre(to));
  const end = port(to, into, centre(from));
  const pull = (at: Point, side: Side, other: Point) => {
    const ahead = (other.x - at.x) * side.x + (other.y - at.y) * side.y;
    return step(at, side, out === into ? Math.max(ahead, 0) + DETOUR : clamp(ahead / 2, 12, 240));
  };
  return [start, pull(start, out, end), pull(end, into, start), end];
}

export function pointAt([a, b, c, d]: Curve, t: number): Point {
  const u = 1 - t;
  const [wa, wb, wc, wd] = [u * u * u, 3 * u * u * t, 3 * u * t * t, t * t * t];
  return { x: wa * a.x + wb * b.x + wc * c.x + wd * d.x, y: wa * a.y + wb * b.y + wc * c.y + wd * d.y };
}

/** How much of a curve runs behind cards, counted no further than `enough`. */
function hidden(curve: Curve, cards: Occupied, enough: number): number {
  let count = 0;
  for (let index = 1; index < SAMPLES && count < enough; index++) {
    const { x, y } = pointAt(curve, index / SAMPLES);
    if (cards.touches({ x: x - 1, y: y - 1, width: 2, height: 2 })) count++;
  }
  return count;
}

/** The curve between the nearest sides of two cards, or between other sides if that hides less of it. */
export function route(from: Box, to: Box, cards: Occupied): Curve {
  const [dx, dy] = [centre(to).x - centre(from).x, centre(to).y - centre(from).y];
  const across: [Side, Side] = dx >= 0 ? [RIGHT, LEFT] : [LEFT, RIGHT];
  const down: [Side, Side] = dy >= 0 ? [BOTTOM, TOP] : [TOP, BOTTOM];
  const gapAcross = Math.abs(dx) - (from.width + to.width) / 2;
  const gapDown = Math.abs(dy) - (from.height + to.height) / 2;
  const wide = gapAcross >= gapDown;

  const others: [Side, Side][] = [];
  if (gapAcross > 0 && gapDown > 0)
    others.push(wide ? down : across, [across[0], down[1]], [down[0], across[1]]);
  for (const side of wide ? [TOP, BOTTOM] : [LEFT, RIGHT]) others.push([side, side]);

  const [out, into] = wide ? across : down;
  let best = join(from, out, to, into);
  let least = hidden(best, cards, SAMPLES);
  for (const [out, into] of others) {
    if (least === 0) break;
    const curve = join(from, out, to, into);
    const count = hidden(curve, cards, least);
    if (count < least) [best, least] = [curve, count];
  }
  return best;
}

const write = ({ x, y }: Point) => `${x.toFixed(1)} ${y.toFixed(1)}`;

export function linePath([start, ...rest]: Curve): string {
  return `M${write(start)}C${rest.map(write).join(" ")}`;
}

/** An arrowhead at the curve's end (1) or its start (0). */
export function headPath(curve: Curve, at: 0 | 1): string {
  const tip = curve[at ? 3 : 0];
  const length = Math.hypot(curve[3].x - curve[0].x, curve[3].y - curve[0].y);
  const inset = Math.min(0.2, HEAD / (2 * length || 1));
  const behind = pointAt(curve, at ? 1 - inset : inset);
  const angle = Math.atan2(behind.y - tip.y, behind.x - tip.x);
  const barb = (turn: number) => step(tip, { x: Math.cos(angle + turn), y: Math.sin(angle + turn) }, HEAD);
  return `M${write(barb(0.5))}L${write(tip)}L${write(barb(-0.5))}`;
}
