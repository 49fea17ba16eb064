import { type IDBPDatabase, openDB } from "idb";
import type { Secret } from "./secret";

const STORE = "keys";
const NAME = "bridge";

/** This browser's lasting key: in IndexedDB, and in memory alone where that is denied. */
export class KeyStore {
  #held: Secret | undefined;

  /** The key that last worked, then the stored one if it differs: another worker may have replaced it. */
  async *candidates(): AsyncGenerator<Secret> {
    const held = this.#held;
    if (held) yield held;
    const stored = await withDatabase<Secret | undefined>((database) => database.get(STORE, NAME));
    if (stored && stored.id !== held?.id) {
      this.#held = stored;
      yield stored;
    }
  }

  async keep(secret: Secret): Promise<void> {
    this.#held = secret;
    await withDatabase((database) => database.put(STORE, secret, NAME));
  }
}

async function withDatabase<T>(work: (database: IDBPDatabase) => Promise<T>): Promise<T | undefined> {
  try {
    const database = await openDB("talkboard-access", 1, {
      upgrade: (made) => void made.createObjectStore(STORE),
    });
    return await work(database).finally(() => database.close());
  } catch {
    return undefined;
  }
}
