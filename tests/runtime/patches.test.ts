import { expect, test } from "vitest";
import { topicKey } from "../../webapp/js/link/keys";
import { applyChanges } from "../../webapp/js/link/patches";

type Board = { cards: Record<string, { x: number; tags?: string[] }>; log: number[] };
const board = (): Board => ({ cards: { a: { x: 1, tags: ["t"] }, b: { x: 2 } }, log: [1, 2, 3] });

test("changes apply in order, leave the old value alone, and share what they do not touch", () => {
  const old = board();
  const changed = applyChanges(old, [
    ["set", ["cards", "a", "x"], 5],
    ["set", ["cards", "c"], { x: 3 }],
    ["splice", ["log"], 0, 1, []],
    ["set", ["log", 0], 7],
    ["splice", ["log"], 2, 0, [8, 9]],
    ["drop", ["cards", "c"]],
  ]) as Board;
  expect(changed).toEqual({ cards: { a: { x: 5, tags: ["t"] }, b: { x: 2 } }, log: [7, 3, 8, 9] });
  expect(old).toEqual(board());
  expect(changed.cards.b).toBe(old.cards.b);
  expect(changed.cards.a?.tags).toBe(old.cards.a?.tags);
});

test("a whole new value keeps the parts that are equal", () => {
  const old = board();
  expect(applyChanges(old, [["set", [], board()]])).toBe(old);
  const changed = applyChanges(old, [["set", [], { ...board(), log: [1, 2] }]]) as Board;
  expect(changed.log).toEqual([1, 2]);
  expect(changed.cards).toBe(old.cards);
});

test("a list at the top can be spliced, with more items than a call has room for", () => {
  const many = Array.from({ length: 300_000 }, (_, index) => [index]);
  expect(applyChanges([[-1]], [["splice", [], 1, 0, many]])).toHaveLength(300_001);
});

test("a key named __proto__ is only a key", () => {
  const changed = applyChanges({}, [
    ["set", ["__proto__"], { x: 1 }],
    ["set", ["__proto__", "x"], 2],
  ]);
  expect(JSON.stringify(changed)).toBe('{"__proto__":{"x":2}}');
  expect(({} as { x?: number }).x).toBeUndefined();
});

test("a topic's key does not depend on the order of its arguments", () => {
  expect(topicKey("t", { b: { d: 1, c: [2, 1] }, a: "é", gone: undefined })).toBe(
    't{"a":"é","b":{"c":[2,1],"d":1}}',
  );
});
