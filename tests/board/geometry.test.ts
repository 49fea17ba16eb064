import { describe, expect, test } from "vitest";
import { type Box, contains, grow, neighbour, Occupied, overlap } from "../../webapp/js/canvas/boxes";
import { pointAt, route } from "../../webapp/js/canvas/curves";
import { frameAll, reveal, revealWith, visiblePart } from "../../webapp/js/canvas/framing";
import { layOutLinks, type Way } from "../../webapp/js/canvas/links";
import { card, overlapping, scatter } from "./boards";

const way = (source: string, target: string, drawn = true): Way => ({
  arrow: drawn ? source + target : null,
  source,
  target,
  wordy: true,
});
const byId = (cards: ReturnType<typeof card>[]) => new Map(cards.map((each) => [each.id, each]));

function sideOf(box: Box, { x, y }: { x: number; y: number }): string {
  if (x < box.x) return "left";
  if (x > box.x + box.width) return "right";
  return y < box.y ? "top" : "bottom";
}

describe("a line", () => {
  test.each([
    [500, 0, "right", "left"],
    [-500, 40, "left", "right"],
    [60, 300, "bottom", "top"],
    [-250, -300, "top", "bottom"],
    [900, 250, "right", "left"],
  ])("to a card at %i, %i goes from the %s to the %s", (x, y, out, into) => {
    const [from, to] = [card("a", 0, 0), card("b", x, y)];
    const curve = route(from, to, new Occupied([from, to]));
    expect([sideOf(from, curve[0]), sideOf(to, curve[3])]).toEqual([out, into]);
  });

  test.each([
    [400, 0],
    [0, 220],
  ])("goes round a card in its way, %i across and %i down", (x, y) => {
    const [from, between, to] = [card("a", 0, 0), card("b", x, y), card("c", 2 * x, 2 * y)];
    const curve = route(from, to, new Occupied([from, between, to]));
    for (let t = 0; t <= 1; t += 0.01) {
      expect(overlap({ ...pointAt(curve, t), width: 0, height: 0 }, between)).toBe(false);
    }
  });

  test("between cards on the same spot is still a line", () => {
    const [link] = layOutLinks(byId([card("a", 0, 0), card("b", 0, 0)]), [way("a", "b")]);
    expect(link?.curve.every(({ x, y }) => Number.isFinite(x + y))).toBe(true);
  });
});

describe("links", () => {
  const cards = byId([card("a", 0, 0), card("b", 500, 0), card("c", 0, 300)]);

  test("two arrows between one pair are one link, with room for both labels", () => {
    const links = layOutLinks(cards, [way("a", "b"), way("a", "c"), way("b", "a")]);
    expect(links.map(({ ways, label }) => [ways.length, label.height])).toEqual([
      [2, 48],
      [1, 24],
    ]);
  });

  test("undrawn traffic shows once, and only where no arrow is", () => {
    const links = layOutLinks(cards, [
      way("b", "a", false),
      way("a", "b"),
      way("a", "c", false),
      way("c", "a", false),
    ]);
    expect(links.map(({ ways }) => ways.map(({ arrow }) => arrow))).toEqual([["ab"], [null]]);
  });

  test("an arrow to a missing card is left out", () => {
    expect(layOutLinks(cards, [way("a", "gone")])).toEqual([]);
  });

  test.each([
    [2, 1],
    [6, 12],
    [30, 50],
    [300, 600],
  ])("labels cover no card, handle or label: %i cards, %i arrows", (count, arrows) => {
    for (let seed = 1; seed <= 5; seed++) {
      const board = scatter(count, arrows, seed);
      const labels = layOutLinks(
        byId(board.cards),
        board.arrows.map(({ source, target }) => way(source, target)),
      ).map(({ label }) => label);
      expect(labels.length).toBeGreaterThan(0);
      expect(overlapping(labels)).toEqual([]);
      expect(labels.filter((label) => board.cards.some((each) => overlap(label, grow(each, 12))))).toEqual(
        [],
      );
    }
  });

  test("a label with no room on its line moves aside, and is tied to it", () => {
    const close = [card("a", 0, 0), card("b", 300, 0)];
    const [link] = layOutLinks(byId(close), [way("a", "b")]);
    expect(link?.tether).not.toBeNull();
    expect(close.some((each) => link && overlap(link.label, each))).toBe(false);
  });
});

describe("the viewport", () => {
  const screen = { width: 1000, height: 700 };
  const start = { x: 0, y: 0, zoom: 1 };

  test.each([1, 7, 300])("frames %i cards at no more than life size", (count) => {
    const { cards } = scatter(count, 0, 1);
    const viewport = frameAll(cards, screen);
    expect(viewport.zoom).toBeLessThanOrEqual(1);
    expect(cards.every((each) => contains(visiblePart(viewport, screen), each))).toBe(true);
  });

  test("stays put for a card that shows, and only pans for one that does not", () => {
    expect(reveal([card("a", 100, 100)], start, screen)).toBe(start);
    const far = card("b", 3000, 100);
    const moved = reveal([far], start, screen);
    expect([moved.y, moved.zoom]).toEqual([0, 1]);
    expect(contains(visiblePart(moved, screen), far)).toBe(true);
  });

  test("keeps other cards in view unless they would be too small to read", () => {
    const old = card("a", 100, 100);
    const shows = (x: number) =>
      contains(visiblePart(revealWith([card("b", x, 100)], [old], start, screen), screen), old);
    expect([shows(1000), shows(9000)]).toEqual([true, false]);
  });
});

test("the arrow keys prefer the card that is in line", () => {
  const cards = [card("a", 0, 0), card("diagonal", 300, 220), card("level", 700, 10)];
  expect(neighbour(card("a", 0, 0), cards, { x: 1, y: 0 })?.id).toBe("level");
  expect(neighbour(card("a", 0, 0), cards, { x: -1, y: 0 })).toBeUndefined();
});
