import "fake-indexeddb/auto";
import { IDBFactory } from "fake-indexeddb";
import { deleteDB } from "idb";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Cache } from "../../webapp/js/worker/cache";

const bytes = (length: number) => new Uint8Array(length);
const sizes = async (cache: Cache, keys: string[]) => (await cache.get(keys)).map((data) => data?.length);

beforeEach(() => {
  vi.stubGlobal("indexedDB", new IDBFactory());
  let now = 0;
  vi.spyOn(Date, "now").mockImplementation(() => ++now);
});
afterEach(() => vi.restoreAllMocks());

test("a read sees the writes and deletions before it, without waiting for them", async () => {
  const cache = new Cache();
  void cache.put([
    ["a", bytes(1)],
    ["b", bytes(2)],
    ["a", bytes(3)],
  ]);
  void cache.put([["b", undefined]]);
  expect(await sizes(cache, ["a", "b", "c"])).toEqual([3, undefined, undefined]);
});

test("past its limit it evicts what was used longest ago, and never unsaved work", async () => {
  const cache = new Cache(40_000);
  for (const key of ["keep/edits", "a", "b", "c"]) await cache.put([[key, bytes(10_000)]]);
  await cache.get(["a"]);
  await cache.put([["d", bytes(10_000)]]);
  const kept = await sizes(cache, ["keep/edits", "a", "b", "c", "d"]);
  expect(kept).toEqual([10_000, 10_000, undefined, 10_000, 10_000]);
});

test("when storage is full, unsaved work takes the place of the cache", async () => {
  const cache = new Cache();
  await cache.put([["a", bytes(1)]]);
  vi.spyOn(IDBObjectStore.prototype, "put").mockImplementationOnce(() => {
    throw new DOMException("full", "QuotaExceededError");
  });
  await cache.put([["keep/edits", bytes(2)]]);
  expect(await sizes(cache, ["a", "keep/edits"])).toEqual([undefined, 2]);
  expect(cache.losing).toBe(false);
});

test("when storage is denied, reads miss, and it is known that work is not kept", async () => {
  vi.spyOn(indexedDB, "open").mockImplementation(() => {
    throw new DOMException("denied", "SecurityError");
  });
  const cache = new Cache();
  await cache.put([["keep/edits", bytes(1)]]);
  expect(await sizes(cache, ["keep/edits"])).toEqual([undefined]);
  expect(cache.losing).toBe(true);
  expect(await cache.clear(true)).toBe(false);
});

test("it goes on after the browser wipes it", async () => {
  const cache = new Cache();
  await cache.put([["a", bytes(1)]]);
  await deleteDB("talkboard-cache");
  await cache.put([["b", bytes(2)]]);
  expect(await sizes(cache, ["a", "b"])).toEqual([undefined, 2]);
});

test("once cleared by the user, it holds nothing but unsaved work", async () => {
  const cache = new Cache();
  await cache.put([
    ["a", bytes(1)],
    ["keep/old", bytes(2)],
  ]);
  expect(await cache.clear(false)).toBe(true);
  await cache.put([
    ["b", bytes(3)],
    ["keep/new", bytes(4)],
  ]);
  expect(await sizes(cache, ["a", "keep/old", "b", "keep/new"])).toEqual([undefined, 2, undefined, 4]);
});
