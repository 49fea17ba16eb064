/** Automatic layout: cards that arrows join flow left to right, and those groups are packed in rows. */
import { Graph, layout } from "@dagrejs/dagre";
import { type Box, bounds, type Point, type Size } from "../canvas/boxes";

/** Wide enough for a label between two cards. */
const GAP = { joined: 180, across: 80, down: 64 };
/** A group larger than this would be a strip too long to read, and slow to work out, so it becomes a grid. */
const LARGEST_FLOW = 40;
const SCREEN_SHAPE = 1.7;

type Placed = Box & { id: string };
type Ends = { source: string; target: string };

/** The cards in groups that arrows join, each with neighbours next to each other. */
function groups(cards: readonly Placed[], arrows: readonly Ends[]): Placed[][] {
  const left = new Map(cards.map((card) => [card.id, card]));
  const partners = new Map<string, string[]>(cards.map(({ id }) => [id, []]));
  for (const { source, target } of arrows) {
    partners.get(source)?.push(target);
    partners.get(target)?.push(source);
  }
  const found: Placed[][] = [];
  for (const first of left.values()) {
    const group = [first];
    left.delete(first.id);
    for (const { id } of group) {
      for (const partner of partners.get(id) ?? []) {
        const card = left.get(partner);
        if (card && left.delete(partner)) group.push(card);
      }
    }
    found.push(group);
  }
  return found;
}

function flow(group: Placed[], arrows: readonly Ends[]): Placed[] {
  const graph = new Graph().setGraph({ rankdir: "LR", ranksep: GAP.joined, nodesep: GAP.down });
  for (const { id, width, height } of group) graph.setNode(id, { width, height });
  for (const { source, target } of arrows) {
    if (graph.hasNode(source) && graph.hasNode(target) && !graph.hasEdge(target, source))
      graph.setEdge(source, target, {});
  }
  layout(graph);
  return group.map((card) => ({ ...card, x: graph.node(card.id).x, y: graph.node(card.id).y }));
}

function grid(group: Placed[]): Placed[] {
  const columns = Math.ceil(Math.sqrt(group.length * 0.8));
  return group.map((card, index) => ({
    ...card,
    x: (index % columns) * (card.width + GAP.joined),
    y: Math.floor(index / columns) * (card.height + 1.5 * GAP.down),
  }));
}

/** New places for `cards`, whose top left corner stays where it was. */
export function arrange(cards: readonly Placed[], arrows: readonly Ends[]): Record<string, Point> {
  const origin = bounds(cards);
  const blocks = groups(cards, arrows)
    .sort((a, b) => b.length - a.length)
    .map((group) => (group.length > 1 && group.length <= LARGEST_FLOW ? flow(group, arrows) : grid(group)))
    .map((group) => ({ group, box: bounds(group) }));
  const spaced = ({ width, height }: Size) => (width + GAP.across) * (height + GAP.down);
  const area = blocks.reduce((sum, { box }) => sum + spaced(box), 0);
  const rowWidth = Math.max(Math.sqrt(area * SCREEN_SHAPE), ...blocks.map(({ box }) => box.width));

  const places: Record<string, Point> = {};
  let [x, y, rowHeight] = [0, 0, 0];
  for (const { group, box } of blocks) {
    if (x + box.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP.down, 0];
    for (const card of group) {
      places[card.id] = {
        x: Math.round(origin.x + x + card.x - box.x),
        y: Math.round(origin.y + y + card.y - box.y),
      };
    }
    x += box.width + GAP.across;
    rowHeight = Math.max(rowHeight, box.height);
  }
  return places;
}
