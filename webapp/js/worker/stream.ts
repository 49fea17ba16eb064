/** Keeps the bridge's push stream open, and opens it again whenever it ends. */

import { type Access, AccessError } from "../access";

export type Loss = AccessError["kind"];

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = { away: 1000, locked: 10_000 };
const STEADY_MS = 1000;

export interface StreamListener {
  opened(): void;
  /** The next chunk is read once this resolves, so that a busy core holds the bridge back. */
  streamed(chunk: Uint8Array): Promise<void>;
  lost(why: Loss): void;
}

export class Stream {
  #access: Access;
  #listener: StreamListener;
  #running = false;
  #hurried = false;
  #wake = () => {};

  constructor(access: Access, listener: StreamListener) {
    this.#access = access;
    this.#listener = listener;
  }

  /** Start, or try again at once if the stream is down. */
  hurry(): void {
    this.#hurried = true;
    this.#wake();
    if (!this.#running) void this.#run();
  }

  async #run(): Promise<void> {
    this.#running = true;
    for (let pause = FIRST_PAUSE_MS; ; pause *= 2) {
      this.#hurried = false;
      const started = Date.now();
      const why = await this.#follow();
      // A code that came during the handshake may yet let this browser in.
      if (why === "locked" && this.#hurried) continue;
      this.#listener.lost(why);
      if (why === "outdated") return;
      pause = Date.now() - started > STEADY_MS ? FIRST_PAUSE_MS : Math.min(pause, LONGEST_PAUSE_MS[why]);
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, pause);
      });
    }
  }

  async #follow(): Promise<Loss> {
    try {
      const response = await this.#access.fetch("/api/stream");
      if (!response.ok || !response.body) return "away";
      this.#listener.opened();
      const reader = response.body.getReader();
      for (let read = await reader.read(); !read.done; read = await reader.read()) {
        await this.#listener.streamed(read.value);
      }
      return "away";
    } catch (error) {
      return error instanceof AccessError ? error.kind : "away";
    }
  }
}
