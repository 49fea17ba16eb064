/** The source that is backed by the core in its worker. */

import { BUILD } from "./build";
import { forgetLastView, loadLastView, saveLastView } from "./lastView";
import { Line, type LineListener } from "./line";
import { readLocal, writeLocal } from "./local";
import type { Reply, Request, ToTab } from "./protocol";
import { type Answer, type LinkStatus, type Source, store, type Watch } from "./store";

const SAVE_MS = 5000;
const PAINT_MS = 500; // a hidden tab never paints
const RELOAD_GAP_MS = 5000;
const LOCKED = "This browser is not let in. Run the talkboard command, and open the address that it prints.";
const RESTARTED = "talkboard's worker restarted. Check whether this took effect before you try again.";
const MISMATCH =
  "This page and the running talkboard are of different versions. Stop talkboard and start it again.";

/** Take the one-time code out of the URL, and leave the rest as it is. */
function takeCode(): string | undefined {
  const parts = location.hash.slice(1).split("&");
  const code = parts.find((part) => part.startsWith("code="));
  if (!code) return undefined;
  history.replaceState(history.state, "", `#${parts.filter((part) => part !== code).join("&")}`);
  return code.slice("code=".length);
}

/** With no core to spare, starting Python would hold up the last view's paint. */
async function turnOfPython(hasLastView: boolean): Promise<void> {
  if (!hasLastView || navigator.hardwareConcurrency > 2) return;
  await new Promise<void>((resolve) => {
    const observer = new PerformanceObserver((paints) => {
      if (paints.getEntriesByName("first-contentful-paint").length > 0) resolve();
    });
    observer.observe({ type: "paint", buffered: true });
    setTimeout(resolve, PAINT_MS);
  });
}

function watching({ id, topic, args }: Watch): Request {
  return { op: "watch", key: id, topic, args };
}

class LiveSource implements Source, LineListener {
  #line: Line;
  #remembered: Map<string, Answer>;
  #lastShown: number | undefined;
  #asked = new Map<number, { resolve(value: unknown): void; reject(error: Error): void }>();
  #unsent: Request[] = [];
  #serial = 0;
  #saving: number | undefined;
  #remembering = true;
  #upgrading = false;
  #cleared: ((ok: boolean) => void) | undefined;

  constructor() {
    const { at, answers } = loadLastView();
    this.#line = new Line(this, takeCode(), turnOfPython(answers.size > 0));
    this.#remembered = answers;
    this.#lastShown = at;
    store.setStatus({ state: "starting", since: at });
    addEventListener("hashchange", () => {
      const code = takeCode();
      if (code) this.#line.offer(code);
    });
    document.addEventListener("visibilitychange", () => document.hidden && this.#save());
  }

  peek(key: string): Answer | undefined {
    return this.#remembered.get(key);
  }

  update(started: Watch[], stopped: Watch[]): void {
    for (const { key } of stopped) this.#remembered.delete(key);
    const unwatching = stopped.map(({ id }): Request => ({ op: "unwatch", key: id }));
    this.#line.send(JSON.stringify([...started.map(watching), ...unwatching]));
  }

  act(intent: string, args: object): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const { state, message } = store.status;
      if (state === "failed" || state === "locked") throw new Error(message);
      const request: Request = { op: "do", id: ++this.#serial, intent, args };
      this.#asked.set(request.id, { resolve, reject });
      // In the core it could wait until this browser is let in, and then act long after the click.
      if (state === "starting") this.#unsent.push(request);
      else this.#line.send(JSON.stringify([request]));
    });
  }

  clearStorage(): Promise<boolean> {
    return new Promise((resolve) => {
      this.#cleared = resolve;
      if (!this.#line.send({ op: "clear" })) resolve(false);
    });
  }

  attached(): void {
    this.#line.send(JSON.stringify(store.watches.map(watching)));
  }

  detached(): void {
    this.#rejectAll(RESTARTED);
    store.setStatus({ state: "starting", since: store.status.since ?? Date.now() });
  }

  received(message: ToTab): void {
    if (typeof message === "string") {
      for (const reply of JSON.parse(message) as Reply[]) this.#handle(reply);
      this.#saving ??= window.setTimeout(() => this.#save(), SAVE_MS);
    } else if (message.op === "status") this.#setStatus(message.status);
    else if (message.op === "fault") console.error(message.text);
    else if (message.op === "outdated") this.#upgrade();
    else {
      this.#remembering = false;
      forgetLastView();
      this.#cleared?.(message.ok);
    }
  }

  #handle(reply: Reply): void {
    if (reply.op === "patch") store.patch(reply.key, reply.changes);
    else if (reply.op === "broken") store.broken(reply.key, reply.message);
    else {
      const asked = this.#asked.get(reply.id);
      this.#asked.delete(reply.id);
      if (reply.op === "done") asked?.resolve(reply.value);
      else asked?.reject(new Error(reply.message));
    }
  }

  #setStatus(status: LinkStatus): void {
    if (status.state === "starting") status.since = store.status.since;
    // From here on the core answers at once, and a topic that is opened later must not show an old value.
    else this.#forgetUnwatched();
    // The core notes the time only when something changes. A page also does as it closes.
    if (status.state === "away" && status.since) status.since = Math.max(status.since, this.#lastShown ?? 0);
    if (status.state === "locked") {
      forgetLastView();
      status.message ??= LOCKED;
    }
    if (status.state === "failed" || status.state === "locked") this.#rejectAll(status.message);
    else if (status.state !== "starting" && this.#unsent.length > 0) {
      this.#line.send(JSON.stringify(this.#unsent.splice(0)));
    }
    store.setStatus(status);
  }

  #forgetUnwatched(): void {
    // On a reload the worker may answer before the first paint, which is to use these values all the same.
    setTimeout(() => {
      const watched = new Set(store.watches.map(({ key }) => key));
      for (const key of this.#remembered.keys()) if (!watched.has(key)) this.#remembered.delete(key);
    }, 1000);
  }

  #rejectAll(message: string | undefined): void {
    for (const asked of this.#asked.values()) asked.reject(new Error(message));
    this.#asked.clear();
    this.#unsent = [];
  }

  #save(): void {
    clearTimeout(this.#saving);
    this.#saving = undefined;
    const { state, since } = store.status;
    if (this.#remembering && (state === "live" || state === "away"))
      saveLastView(store.watches, since ?? Date.now());
  }

  /** Load the build that the bridge now serves. Drafts and unsaved edits are in storage already. */
  #upgrade(): void {
    if (this.#upgrading) return;
    this.#upgrading = true;
    const last = readLocal<{ build: string; at: number }>("reloaded/1", "sessionStorage");
    if (last?.build === BUILD && Date.now() - last.at < RELOAD_GAP_MS) {
      this.#setStatus({ state: "failed", message: MISMATCH });
    } else {
      writeLocal("reloaded/1", { build: BUILD, at: Date.now() }, "sessionStorage");
      location.reload();
    }
  }
}

let source: LiveSource | undefined;

/** Start the worker, or join it. Call this before reading the URL or drawing. Later calls do nothing. */
export function connect(): void {
  if (source) return;
  source = new LiveSource();
  store.attach(source);
}
