/** Arrows as they are drawn: one line for each pair of cards, with its labels in a free spot. */
import { around, type Box, centre, grow, Occupied, type Point, type Size } from "./boxes";
import { type Curve, pointAt, route } from "./curves";

export const LABEL_HEIGHT = 24;
/** A lone label that is short of width may put its reason on two lines. */
const TWO_LINES = { width: 128, height: 38 };
/** The widths that a label may get, best first. The last holds only an icon and a count. */
const WIDTHS = [200, 128, 100, 76, 52] as const;
const NARROWEST = 52;
/** Room for a card's handle, which sticks out of its edge. */
const CARD_MARGIN = 12;
const ALONG = [0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74, 0.18, 0.82];
const RINGS = 12;

/** One direction between two cards. `arrow` is null for traffic that nobody drew. */
export interface Way {
  arrow: string | null;
  source: string;
  target: string;
  /** Whether its label has words to show, and so can use more width. */
  wordy: boolean;
}

export interface Link {
  id: string;
  /** One way, or both. The curve runs from the first one's source to its target. */
  ways: Way[];
  curve: Curve;
  /** The room that its labels may take, one above the other. */
  label: Box;
  /** The point on the curve that the labels belong to, if they had to leave it. */
  tether: Point | null;
  /** The first way's direction, in degrees clockwise from pointing right. */
  heading: number;
}

/** Names the line between two cards, whichever way it is read. */
export function linkId(one: string, other: string): string {
  return one < other ? `${one} ${other}` : `${other} ${one}`;
}

/** Group ways by their pair of cards. Undrawn traffic is left out where the pair already has a line. */
function pairUp(ways: readonly Way[]): Map<string, Way[]> {
  const pairs = new Map<string, Way[]>();
  for (const way of ways.toSorted((a, b) => Number(a.arrow === null) - Number(b.arrow === null))) {
    const id = linkId(way.source, way.target);
    const known = pairs.get(id);
    if (!known) pairs.set(id, [way]);
    else if (way.arrow !== null) known.push(way);
  }
  return pairs;
}

function placeLabel(curve: Curve, ways: Way[], taken: Occupied): Pick<Link, "label" | "tether"> {
  const height = LABEL_HEIGHT * ways.length;
  const spots = ALONG.map((t) => pointAt(curve, t));
  const wordy = ways.some((way) => way.wordy);
  const sizes: Size[] = WIDTHS.slice(wordy ? 0 : 1).map((width) => ({ width, height }));
  if (wordy && ways.length === 1) sizes.splice(1, 0, TWO_LINES);
  for (const size of sizes) {
    for (const spot of spots) {
      const label = around(spot, size);
      if (!taken.touches(label)) return { label, tether: null };
    }
  }
  const tether = pointAt(curve, 0.5);
  const size = { width: NARROWEST, height };
  for (let ring = 1; ring <= RINGS; ring++) {
    for (let turn = 0; turn < 12; turn++) {
      const [radius, angle] = [ring * 26, (turn * Math.PI) / 6];
      const label = around(
        { x: tether.x + radius * Math.sin(angle), y: tether.y - radius * Math.cos(angle) },
        size,
      );
      if (!taken.touches(label)) return { label, tether };
    }
  }
  return { label: around(tether, size), tether: null }; // cards are drawn above labels, so it still covers none
}

/** Route every link and place its labels clear of cards and of each other. Links in `kept` stay as they are. */
export function layOutLinks(
  cards: ReadonlyMap<string, Box>,
  ways: readonly Way[],
  kept: readonly Link[] = [],
): Link[] {
  const solid = new Occupied(cards.values());
  const taken = new Occupied([...cards.values()].map((card) => grow(card, CARD_MARGIN)));
  const links = new Map(kept.map((link) => [link.id, link]));
  for (const link of kept) taken.add(grow(link.label, 2));

  const pairs = pairUp(ways);
  const fresh = [...pairs].flatMap(([id, ways]) => {
    const [from, to] = [cards.get(ways[0]?.source ?? ""), cards.get(ways[0]?.target ?? "")];
    if (!from || !to || links.has(id)) return [];
    const [dx, dy] = [centre(to).x - centre(from).x, centre(to).y - centre(from).y];
    return { id, ways, from, to, length: Math.hypot(dx, dy), heading: (Math.atan2(dy, dx) * 180) / Math.PI };
  });
  // Short links have the fewest spots for a label, so they choose first.
  for (const { id, ways, from, to, heading } of fresh.sort((a, b) => a.length - b.length)) {
    const curve = route(from, to, solid);
    const placed = placeLabel(curve, ways, taken);
    taken.add(grow(placed.label, 2));
    links.set(id, { id, ways, curve, heading, ...placed });
  }
  return [...pairs.keys()].flatMap((id) => links.get(id) ?? []);
}
