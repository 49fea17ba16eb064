/** Runs the core: queues what happens, reports it in batches, and carries out the effects. */

import { Access } from "../access";
import type { ToTab, ToWorker } from "../link/protocol";
import type { LinkStatus } from "../link/store";
import { Cache } from "./cache";
import { type CoreEvent, type Effect, type Step, startCore } from "./python";
import { type Loss, Stream } from "./stream";
import { Tabs } from "./tabs";

const NOTHING = new Uint8Array();
const EARLY_BYTES = 32 * 1024 * 1024; // how much of the stream may wait for the core
const LONGEST_TIMER_MS = 2 ** 31 - 1;
const LOSING = "This browser cannot store your edits. Keep this tab open until talkboard runs again.";

export class Host {
  status: LinkStatus = { state: "starting" };
  #access: Access;
  #cache = new Cache();
  #stream: Stream;
  #tabs: Tabs;
  #step: Step | undefined;
  #events: CoreEvent[] = [];
  #waitingBytes = 0;
  #drained = () => {};
  #soon = new MessageChannel();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #open = false;
  #loss: Loss | undefined;
  #freshness: { ready: boolean; live: boolean; since?: number } = { ready: false, live: false };
  #ending = false;
  #unfetched = false;
  #greeted = false;
  #heardFrom = new Set<number>();
  #sayBye: (message: ToTab) => void;

  constructor(build: string, worker: string, sayBye: (message: ToTab) => void) {
    this.#sayBye = sayBye;
    this.#access = new Access(build);
    this.#stream = new Stream(this.#access, {
      opened: () => {
        this.#open = true;
        this.#report(["opened"]);
        if (this.#unfetched) void this.#end();
      },
      streamed: (chunk) => this.#streamed(chunk),
      lost: (why) => this.#lost(why),
    });
    this.#tabs = new Tabs(worker, {
      received: (tab, message) => this.#received(tab, message),
      closed: (tab) => this.#report(["closed", tab]),
    });
    this.#soon.port1.onmessage = () => this.#drain();
    // Pyodide's loader leaves its own failed downloads unhandled; `#startOver` deals with them.
    addEventListener("unhandledrejection", (event) => {
      if (!this.#step && event.reason instanceof TypeError) event.preventDefault();
    });
    // Python's start holds this thread, and the page's first paint its own, so these two open before both.
    this.#stream.hurry();
    void this.#cache.get([]);
    startCore(build).then(
      (step) => {
        this.#step = step;
        this.#drain();
      },
      (error) => (error instanceof TypeError ? this.#startOver(error) : this.#fail(error)),
    );
  }

  /** Serve a tab. A new tab often means that the bridge has just been started. */
  admit(tab: string, code: string | undefined): void {
    this.#tabs.admit(tab);
    this.#greeted = true;
    if (code) this.#access.offer(code);
    this.#stream.hurry();
  }

  /** Make way for another build: store what is unsaved, have the tabs reload, and end. */
  async retire(): Promise<void> {
    this.#drain();
    await this.#end({ op: "outdated" });
  }

  #received(tab: number, message: ToWorker): void {
    if (!this.#heardFrom.has(tab)) {
      // It was not listening between its welcome and now.
      this.#heardFrom.add(tab);
      this.#tabs.tell(tab, { op: "status", status: this.status });
    }
    if (typeof message === "string") this.#report(["received", tab, message]);
    else if (message.op === "clear") {
      void this.#cache.clear(false).then((ok) => this.#tabs.tellAll({ op: "cleared", ok }));
    } else {
      this.#access.offer(message.code);
      this.#stream.hurry();
    }
  }

  async #streamed(chunk: Uint8Array): Promise<void> {
    this.#report(["streamed", chunk]);
    this.#waitingBytes += chunk.length;
    if (this.#waitingBytes < EARLY_BYTES) return;
    await new Promise<void>((resolve) => {
      this.#drained = resolve;
    });
  }

  #lost(why: Loss): void {
    if (why === "outdated") return void this.retire();
    if (why === "locked" && !this.#greeted) return; // the first tab may bring a code
    // A browser that is not let in keeps no copy, and its core is not told to show one.
    if (why === "locked" && this.#loss !== why) void this.#cache.clear(true);
    if (this.#open || (why === "away" && this.#loss !== why)) this.#report(["lost"]);
    this.#open = false;
    this.#loss = why;
    this.#publish();
  }

  #report(event: CoreEvent): void {
    if (this.#events.push(event) === 1) this.#soon.port2.postMessage(null);
  }

  #drain(): void {
    if (!this.#step || this.#ending) return;
    this.#waitingBytes = 0;
    this.#drained();
    try {
      this.#carryOut(this.#step(this.#events.splice(0)));
    } catch (error) {
      // Python itself is in doubt. Tabs notice that this worker has ended, and start another.
      this.#fault(String(error));
      void this.#end();
    }
  }

  #carryOut(effects: Effect[]): void {
    const reads: [id: number, key: string][] = [];
    const writes: [key: string, data: Uint8Array | undefined][] = [];
    for (const effect of effects) {
      if (effect[0] === "Tell") this.#tabs.tell(effect[1], effect[2]);
      else if (effect[0] === "Post") void this.#post(effect[1], effect[2], effect[3]);
      else if (effect[0] === "CacheGet") reads.push([effect[1], effect[2]]);
      else if (effect[0] === "CachePut") writes.push([effect[1], effect[2]]);
      else if (effect[0] === "WakeAt") this.#wakeAt(Number(effect[1]));
      else if (effect[0] === "Fault") this.#fault(effect[1]);
      else this.#freshness = { ready: effect[1], live: effect[2], since: effect[3] };
    }
    if (writes.length > 0) void this.#cache.put(writes).then(() => this.#publish());
    if (reads.length > 0) void this.#read(reads);
    if (this.#freshness.live && this.#open) this.#loss = undefined;
    this.#publish();
  }

  async #post(id: number, route: string, body: Uint8Array<ArrayBuffer>): Promise<void> {
    try {
      const response = await this.#access.fetch(route, { method: "POST", body });
      this.#report(["replied", id, response.status, new Uint8Array(await response.arrayBuffer())]);
    } catch {
      this.#report(["replied", id, 0, NOTHING]);
    }
  }

  async #read(reads: [id: number, key: string][]): Promise<void> {
    const found = await this.#cache.get(reads.map(([, key]) => key));
    for (const [index, [id]] of reads.entries()) {
      this.#report(["replied", id, found[index] ? 200 : 404, found[index] ?? NOTHING]);
    }
  }

  #wakeAt(at: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#report(["tick"]), Math.min(at - Date.now(), LONGEST_TIMER_MS));
  }

  #fault(text: string): void {
    console.error(text);
    this.#tabs.tellAll({ op: "fault", text });
  }

  /** Python could not be fetched. A worker remembers failed imports, so once the bridge is there another tries. */
  #startOver(error: TypeError): void {
    console.warn(error);
    this.#unfetched = true;
    if (this.#open) void this.#end();
  }

  #fail(error: unknown): void {
    this.status = { state: "failed", message: `Python could not start in this browser: ${error}` };
    void this.#end({ op: "status", status: this.status });
  }

  #currentStatus(): LinkStatus {
    const { ready, live, since } = this.#freshness;
    if (this.#loss === "locked" && !this.#open) return { state: "locked" };
    if (live) return { state: "live" };
    if (!ready) return { state: "starting" };
    return { state: "away", since, message: this.#cache.losing ? LOSING : undefined };
  }

  #publish(): void {
    const status = this.#currentStatus();
    if (this.#ending || JSON.stringify(status) === JSON.stringify(this.status)) return;
    this.status = status;
    this.#tabs.tellAll({ op: "status", status });
  }

  async #end(lastWords?: ToTab): Promise<void> {
    if (this.#ending) return;
    this.#ending = true;
    await this.#cache.settled();
    if (lastWords) this.#sayBye(lastWords);
    close();
  }
}
