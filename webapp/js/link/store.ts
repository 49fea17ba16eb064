/** What this page knows of the topics that it watches. Where that comes from is up to a `Source`. */

import { applyChanges, type Change } from "./patches";

export interface LinkStatus {
  /**
   * - `starting`: the core is not up yet. Topics hold what this browser last showed, if anything.
   * - `away`: the bridge does not answer. Topics hold what the core remembers.
   * - `locked`: this browser has no key for the bridge.
   * - `failed`: the core cannot run here, for the reason in `message`.
   * - `snapshot`: an exported file.
   */
  state: "starting" | "live" | "away" | "locked" | "failed" | "snapshot";
  /** When what is shown was last known to be true, in Unix milliseconds. Not set while live. */
  since?: number;
  message?: string;
}

/** A topic's value, or why it has none. */
export interface Answer {
  value?: unknown;
  problem?: string;
}

export interface Watch {
  /** Never used twice, so that a late patch for an earlier watch of the same topic is not misapplied. */
  readonly id: string;
  readonly key: string;
  readonly topic: string;
  readonly args: object;
  readonly listeners: Set<() => void>;
  answer?: Answer;
}

export interface Source {
  /** What to show of a topic until it is answered. The same key must give the same object. */
  peek(key: string): Answer | undefined;
  update(started: Watch[], stopped: Watch[]): void;
  act(intent: string, args: object): Promise<unknown>;
  /** Empty the browser's cache of boards and messages, and say whether that worked. */
  clearStorage?(): Promise<boolean>;
}

export class Store {
  status: LinkStatus = { state: "starting" };
  #source: Source | undefined;
  #byKey = new Map<string, Watch>();
  #started = new Map<string, Watch>();
  #unsettled = new Set<Watch>();
  #statusListeners = new Set<() => void>();
  #serial = 0;

  /** Call this once, before anything is drawn. */
  attach(source: Source): void {
    this.#source = source;
  }

  /** The watches that the source has been told of. */
  get watches(): Watch[] {
    return [...this.#started.values()];
  }

  read(key: string): Answer | undefined {
    return this.#byKey.get(key)?.answer ?? this.#source?.peek(key);
  }

  /** Call `listener` whenever a topic changes. Returns what stops that. */
  subscribe(key: string, topic: string, args: object, listener: () => void): () => void {
    const watch = this.#byKey.get(key) ?? { id: `${++this.#serial}`, key, topic, args, listeners: new Set() };
    this.#byKey.set(key, watch);
    watch.listeners.add(listener);
    this.#settleSoon(watch);
    return () => {
      watch.listeners.delete(listener);
      this.#settleSoon(watch);
    };
  }

  act(intent: string, args: object): Promise<unknown> {
    this.#settle();
    return this.#source?.act(intent, args) ?? Promise.reject(new Error("talkboard has not started."));
  }

  async clearStorage(): Promise<boolean> {
    return (await this.#source?.clearStorage?.()) ?? false;
  }

  patch(id: string, changes: Change[]): void {
    const watch = this.#started.get(id);
    if (watch) this.#answer(watch, { value: applyChanges(this.read(watch.key)?.value, changes) });
  }

  broken(id: string, problem: string): void {
    const watch = this.#started.get(id);
    if (watch) this.#answer(watch, { problem });
  }

  setStatus(status: LinkStatus): void {
    this.status = status;
    for (const listener of this.#statusListeners) listener();
  }

  onStatus = (listener: () => void): (() => void) => {
    this.#statusListeners.add(listener);
    return () => this.#statusListeners.delete(listener);
  };

  #answer(watch: Watch, answer: Answer): void {
    watch.answer = answer;
    for (const listener of watch.listeners) listener();
  }

  #settleSoon(watch: Watch): void {
    if (this.#unsettled.size === 0) queueMicrotask(() => this.#settle());
    this.#unsettled.add(watch);
  }

  #settle(): void {
    const started: Watch[] = [];
    const stopped: Watch[] = [];
    for (const watch of this.#unsettled) {
      if (watch.listeners.size === 0) {
        if (this.#byKey.get(watch.key) === watch) this.#byKey.delete(watch.key);
        if (this.#started.delete(watch.id)) stopped.push(watch);
      } else if (!this.#started.has(watch.id)) {
        this.#started.set(watch.id, watch);
        started.push(watch);
      }
    }
    this.#unsettled.clear();
    if (started.length + stopped.length > 0) this.#source?.update(started, stopped);
  }
}

export const store = new Store();
