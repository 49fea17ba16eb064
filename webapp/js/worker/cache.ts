/** The core's storage in the browser: bounded, and free to fail. */

import { type DBSchema, type IDBPDatabase, openDB } from "idb";

/** Keys below this hold the user's unsaved work, and are never evicted. */
const KEPT = "keep/";
const LIMIT_BYTES = 256 * 1024 * 1024;
const ROW_BYTES = 200; // what a row costs beside its data, roughly

interface Schema extends DBSchema {
  data: { key: string; value: Uint8Array };
  usage: { key: string; value: { key: string; size: number; used: number } };
}

type Write = [key: string, data: Uint8Array | undefined];

export class Cache {
  /** Whether unsaved work could not be stored, and so lasts only as long as this worker. */
  losing = false;
  #limit: number;
  #database: Promise<IDBPDatabase<Schema>> | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #sinceTrim: number;
  #filling = true;

  constructor(limit = LIMIT_BYTES) {
    this.#limit = limit;
    this.#sinceTrim = limit; // so that the first write is followed by a trim
  }

  /** What is stored under each key. It sees every earlier write. */
  get(keys: string[]): Promise<(Uint8Array | undefined)[]> {
    return this.#inTurn(async (database) => {
      const { store } = database.transaction("data");
      const found = await Promise.all(keys.map((key) => store.get(key)));
      const hits = keys.flatMap((key, index) => (found[index] ? [usage(key, found[index])] : []));
      const marking = database.transaction("usage", "readwrite");
      Promise.all([...hits.map((hit) => marking.store.put(hit)), marking.done]).catch(() => {});
      return found;
    }).catch(() => keys.map(() => undefined));
  }

  /** Store data or, with undefined, delete it. */
  async put(writes: Write[]): Promise<void> {
    const kept = writes.filter(([key]) => key.startsWith(KEPT));
    const cached = writes.filter(([key]) => this.#filling && !key.startsWith(KEPT));
    const [stored] = await Promise.all([this.#write(kept, "strict"), this.#write(cached, "relaxed")]);
    if (kept.length > 0) this.losing = !stored;
  }

  /** Delete all but unsaved work, and say whether that worked. Unless `refill`, nothing more is cached. */
  clear(refill: boolean): Promise<boolean> {
    this.#filling &&= refill;
    return succeeds(this.#inTurn((database) => trim(database, 0)));
  }

  /** Resolves once every write so far has ended. */
  settled(): Promise<unknown> {
    return this.#queue;
  }

  async #write(writes: Write[], durability: IDBTransactionDurability): Promise<boolean> {
    if (writes.length === 0) return true;
    return succeeds(
      this.#inTurn(async (database) => {
        try {
          await write(database, writes, durability);
        } catch {
          await trim(database, 0); // most likely the disk or the quota is full
          await write(database, writes, durability);
        }
        for (const [key, data] of writes) this.#sinceTrim += data ? usage(key, data).size : 0;
        if (this.#sinceTrim < this.#limit / 8) return;
        this.#sinceTrim = 0;
        await trim(database, (this.#limit * 7) / 8);
      }),
    );
  }

  #inTurn<T>(work: (database: IDBPDatabase<Schema>) => Promise<T>): Promise<T> {
    const result = this.#queue.then(() => this.#open()).then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  /** The database, opened again if the browser has wiped it. */
  #open(): Promise<IDBPDatabase<Schema>> {
    const drop = () => {
      void this.#database?.then((database) => database.close());
      this.#database = undefined;
    };
    this.#database ??= openDB<Schema>("talkboard-cache", 1, {
      upgrade(database) {
        database.createObjectStore("data");
        database.createObjectStore("usage", { keyPath: "key" });
      },
      blocking: drop,
      terminated: drop,
    });
    return this.#database;
  }
}

function succeeds(work: Promise<unknown>): Promise<boolean> {
  return work.then(
    () => true,
    () => false,
  );
}

function usage(key: string, data: Uint8Array): Schema["usage"]["value"] {
  return { key, size: data.length + ROW_BYTES, used: Date.now() };
}

async function write(database: IDBPDatabase<Schema>, writes: Write[], durability: IDBTransactionDurability) {
  const transaction = database.transaction(["data", "usage"], "readwrite", { durability });
  const [data, usages] = [transaction.objectStore("data"), transaction.objectStore("usage")];
  const requests = writes.flatMap(([key, bytes]): Promise<unknown>[] =>
    bytes ? [data.put(bytes, key), usages.put(usage(key, bytes))] : [data.delete(key), usages.delete(key)],
  );
  await Promise.all([...requests, transaction.done]);
}

/** Evict what was used longest ago, until the rest fits in `room`. */
async function trim(database: IDBPDatabase<Schema>, room: number): Promise<void> {
  const rows = (await database.getAll("usage")).filter(({ key }) => !key.startsWith(KEPT));
  const evicted: Write[] = [];
  let total = 0;
  for (const { key, size } of rows.sort((a, b) => b.used - a.used)) {
    total += size;
    if (total > room) evicted.push([key, undefined]);
  }
  await write(database, evicted, "relaxed");
}
