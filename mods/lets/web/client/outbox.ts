/** Events on their way up: batched, posted in order, and kept while the network is down. */
import type { Envelope } from "./protocol";

const BATCH_DELAY_MS = 50;
const RETRY_MS = 1000;
/** A character is at most three bytes, so a batch of this length stays under the host's 1 MiB. */
const BATCH_CHARS = 300_000;
/** Browsers refuse beacons and `keepalive` posts past 64 KiB. */
const BEACON_CHARS = 20_000;
const MAX_QUEUED = 5000;

interface Queued {
  json: string;
  settle(accepted: boolean): void;
}

const bodyOf = (batch: Queued[]) => `[${batch.map((event) => event.json).join(",")}]`;

export class Outbox {
  private queue: Queued[] = [];
  private timer: ReturnType<typeof setTimeout> | undefined;
  private posting = false;
  private lastFlush = -Infinity;
  /** False once the client is closed: what cannot be posted then is given up. */
  retries = true;

  constructor(
    private readonly post: (body: string, keepalive: boolean) => Promise<Response>,
    private readonly beacon: (body: string) => boolean,
  ) {}

  /**
   * Queues an event. After a quiet spell it goes at the end of this tick, and otherwise with the next batch.
   * The promise says whether the host took it.
   */
  add(envelope: Envelope): Promise<boolean> {
    const json = JSON.stringify(envelope);
    if (this.queue.length >= MAX_QUEUED) {
      console.warn(`lets: ${MAX_QUEUED} events are waiting for the host, so the oldest was dropped`);
      this.queue.shift()?.settle(false);
    }
    const wait = this.lastFlush + BATCH_DELAY_MS - performance.now();
    if (wait > 0 || this.timer) this.flushIn(wait);
    else if (!this.queue.length) queueMicrotask(() => this.flush());
    return new Promise((settle) => this.queue.push({ json, settle }));
  }

  /** Posts the whole queue, one request at a time so that events keep their order. */
  async flush(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    if (this.posting) return;
    this.posting = true;
    this.lastFlush = performance.now();
    while (this.queue.length) {
      const batch = this.take(BATCH_CHARS);
      const body = bodyOf(batch);
      const response = await this.post(body, body.length < BEACON_CHARS).catch(() => null);
      if (!response && this.retries) {
        this.queue.unshift(...batch);
        this.flushIn(RETRY_MS);
        break;
      }
      const answer = await response?.text().catch(() => "");
      if (response && !response.ok) console.error(`lets: events refused (${response.status}) ${answer}`);
      for (const event of batch) event.settle(response?.ok ?? false);
    }
    this.posting = false;
  }

  /** Hands the queue to the browser, which sends it even though the page is going away. */
  flushOnUnload(): void {
    while (this.queue.length) {
      const body = bodyOf(this.take(BEACON_CHARS));
      if (!this.beacon(body)) this.post(body, false).catch(() => {});
    }
  }

  private flushIn(ms: number): void {
    this.timer ??= setTimeout(() => this.flush(), ms);
  }

  private take(limit: number): Queued[] {
    let chars = 0;
    const over = this.queue.findIndex((event) => {
      chars += event.json.length;
      return chars > limit;
    });
    return this.queue.splice(0, over < 0 ? this.queue.length : Math.max(over, 1));
  }
}
