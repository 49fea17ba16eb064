import { expect, test, vi } from "vitest";
import { type Answer, Store } from "../../webapp/js/link/store";

function setUp(known: Record<string, Answer> = {}) {
  const told: string[] = [];
  const store = new Store();
  store.attach({
    peek: (key) => known[key],
    update: (started, stopped) =>
      told.push([...started.map(({ id }) => `+${id}`), ...stopped.map(({ id }) => `-${id}`)].join(" ")),
    act: async (intent) => told.push(intent),
  });
  const watch = (key: string, listener = () => {}) => store.subscribe(key, key, {}, listener);
  return { store, told, watch };
}

const microtasks = () => Promise.resolve();

test("watches are counted, and sent in one batch without those that came to nothing", async () => {
  const { told, watch } = setUp();
  const [first, second] = [watch("a"), watch("a")];
  watch("b")();
  watch("c");
  await microtasks();
  first();
  await microtasks();
  second();
  const again = watch("a");
  await microtasks();
  expect(told).toEqual(["+1 +3"]);
  again();
  await microtasks();
  expect(told).toEqual(["+1 +3", "-1"]);
});

test("an intent goes after the watches that came before it", async () => {
  const { store, told, watch } = setUp();
  watch("a");
  await store.act("move", {});
  expect(told).toEqual(["+1", "move"]);
});

test("a late patch for an ended watch does not reach the next one", async () => {
  const { store, watch } = setUp();
  const stop = watch("a");
  await microtasks();
  stop();
  await microtasks();
  const listener = vi.fn();
  watch("a", listener);
  await microtasks();
  store.patch("1", [["set", ["x"], 1]]);
  expect(listener).not.toHaveBeenCalled();
  expect(store.read("a")).toBeUndefined();
});

test("a remembered value shows until the answer, which may be that the topic is broken", async () => {
  const value = { cards: [1] };
  const { store, watch } = setUp({ a: { value } });
  expect(store.read("a")?.value).toBe(value);
  watch("a");
  await microtasks();
  store.patch("1", [["set", [], { cards: [1] }]]);
  expect(store.read("a")?.value).toBe(value);
  store.broken("1", "That board is gone.");
  expect(store.read("a")).toEqual({ problem: "That board is gone." });
});
