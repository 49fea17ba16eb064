import { expect, test } from "vitest";
import { arrange } from "../../webapp/js/arranging/layout";
import { bounds } from "../../webapp/js/canvas/boxes";
import { card, overlapping, scatter } from "../board/boards";

test.each([
  [1, 0],
  [9, 0],
  [12, 8],
  [30, 45],
  [300, 120],
  [300, 600],
])("%i cards with %i arrows end up apart, from the same corner", (count, arrowCount) => {
  const { cards, arrows } = scatter(count, arrowCount, 7);
  const places = arrange(cards, arrows);
  const arranged = cards.map((each) => ({ ...each, ...places[each.id] }));
  expect(Object.keys(places)).toHaveLength(count);
  expect(overlapping(arranged)).toEqual([]);
  expect(bounds(arranged)).toMatchObject({ x: bounds(cards).x, y: bounds(cards).y });
});

test("arrows run left to right, whatever the cards' order", () => {
  const cards = [card("c", 0, 0), card("a", 0, 0), card("b", 0, 0)];
  const places = arrange(cards, [
    { source: "a", target: "b" },
    { source: "b", target: "a" },
    { source: "b", target: "c" },
  ]);
  expect(places).toEqual({ a: { x: 0, y: 0 }, b: { x: 460, y: 0 }, c: { x: 920, y: 0 } });
});

test("cards with no arrows fill a screen's shape, not one row", () => {
  const { cards } = scatter(30, 0, 1);
  const places = arrange(cards, []);
  const { width, height } = bounds(cards.map((each) => ({ ...each, ...places[each.id] })));
  expect(width / height).toBeGreaterThan(1);
  expect(width / height).toBeLessThan(2.5);
});
