/** Applies the core's changes to a topic's value. What did not change stays the same object. */

type Path = (string | number)[];
export type Change =
  ["set", Path, unknown] | ["drop", Path] | ["splice", Path, start: number, count: number, items: unknown[]];

type Container = Record<string | number, unknown>;

function isContainer(value: unknown): value is Container {
  return typeof value === "object" && value !== null;
}

function child(parent: Container, key: string | number): unknown {
  return Object.hasOwn(parent, key) ? parent[key] : undefined;
}

/** Plain assignment would treat a key named `__proto__` specially. */
function put(parent: Container, key: string | number, value: unknown): void {
  Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
}

/** `fresh`, with each part that equals the same part of `old` replaced by that. It may change `fresh`. */
function share(old: unknown, fresh: unknown): unknown {
  if (!isContainer(old) || !isContainer(fresh) || Array.isArray(old) !== Array.isArray(fresh)) return fresh;
  const keys = Object.keys(fresh);
  const oldKeys = Object.keys(old);
  let same = keys.length === oldKeys.length;
  for (const [index, key] of keys.entries()) {
    const shared = share(child(old, key), fresh[key]);
    if (shared !== fresh[key]) put(fresh, key, shared);
    same &&= key === oldKeys[index] && shared === old[key];
  }
  return same ? old : fresh;
}

/** The value after `changes`. `value` itself is left as it is. */
export function applyChanges(value: unknown, changes: Change[]): unknown {
  const top: Container = { value };
  const copies = new Set<unknown>();

  function writable(path: Path): Container {
    let parent = top;
    for (const key of path) {
      let next = child(parent, key);
      if (!copies.has(next)) {
        next = Array.isArray(next) ? [...next] : { ...(next as Container) };
        copies.add(next);
        put(parent, key, next);
      }
      parent = next as Container;
    }
    return parent;
  }

  for (const change of changes) {
    const path: Path = ["value", ...change[1]];
    const key = path.pop() as string | number;
    const parent = writable(path);
    if (change[0] === "set") put(parent, key, share(child(parent, key), change[2]));
    else if (change[0] === "drop") delete parent[key];
    else {
      const [, , start, count, items] = change;
      const list = parent[key] as unknown[];
      put(parent, key, list.slice(0, start).concat(items, list.slice(start + count)));
    }
  }
  return top.value;
}
