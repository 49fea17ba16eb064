/** This tab's line to the worker: starts one if need be, finds it, and replaces it if it dies. */

import workerUrl from "../worker/main?worker&url";
import { BUILD } from "./build";
import {
  channelBetween,
  hold,
  LOBBY,
  type LobbyMessage,
  type ToTab,
  type ToWorker,
  whenGone,
} from "./protocol";

const RETRY_MS = 2000;
const LAST_WORDS_MS = 100; // a worker's lock may be released before its last messages arrive
const DEATHS_A_MINUTE = 3;

export interface LineListener {
  /** A worker answers, and knows nothing of this tab yet. */
  attached(): void;
  detached(): void;
  received(message: ToTab): void;
}

export class Line {
  #tab = crypto.randomUUID();
  #lobby = new BroadcastChannel(LOBBY);
  #alive = hold(this.#tab);
  #listener: LineListener;
  #channel: BroadcastChannel | undefined;
  #canShare = "SharedWorker" in globalThis;
  #own: Worker | undefined;
  #code: string | undefined;
  #deaths: number[] = [];
  #retry: number | undefined;
  #ended = false;

  /** A worker that runs is joined at once, but none is started before `turn`. */
  constructor(listener: LineListener, code: string | undefined, turn: Promise<unknown>) {
    this.#listener = listener;
    this.#code = code;
    this.#lobby.onmessage = ({ data }: MessageEvent<LobbyMessage>) => {
      if (data.op === "up") void this.#hello();
      else if (data.op === "bye" && data.build === BUILD) this.#receive(data.message);
      else if (data.op === "welcome" && data.tab === this.#tab && !this.#channel) this.#attach(data);
      else if (data.op === "claim" && data.build !== BUILD && !this.#channel)
        this.#receive({ op: "outdated" });
    };
    void this.#hello();
    void turn.then(() => (this.#channel ? this.#start() : this.#find()));
  }

  /** Says whether there is a worker to send to. */
  send(message: ToWorker): boolean {
    this.#channel?.postMessage(message);
    return this.#channel !== undefined;
  }

  /** Hand over a code from the URL, now or once there is a worker. */
  offer(code: string): void {
    if (!this.send({ op: "offer", code })) this.#code = code;
  }

  #find(): void {
    if (this.#ended) return;
    this.#start();
    void this.#hello();
    // A shared worker that was just closing never answers.
    this.#retry = window.setTimeout(() => this.#find(), RETRY_MS);
  }

  #start(): void {
    if (this.#canShare) {
      const unshare = () => {
        this.#canShare = false;
        this.#start();
      };
      try {
        const options = { type: "module", name: BUILD, extendedLifetime: true } as const;
        new SharedWorker(workerUrl, options).onerror = unshare;
      } catch {
        unshare();
      }
    } else if (!this.#own) {
      this.#own = new Worker(workerUrl, { type: "module", name: `${BUILD} ${this.#tab}` });
      this.#own.onerror = () =>
        this.#channel ?? this.#fail("This browser could not load talkboard's worker.");
    }
  }

  async #hello(): Promise<void> {
    await this.#alive;
    if (this.#channel || this.#ended) return;
    this.#lobby.postMessage({
      op: "hello",
      build: BUILD,
      tab: this.#tab,
      code: this.#code,
    } satisfies LobbyMessage);
  }

  #attach({ worker, host, status }: LobbyMessage & { op: "welcome" }): void {
    clearTimeout(this.#retry);
    const channel = channelBetween(this.#tab, worker);
    channel.onmessage = ({ data }) => this.#receive(data);
    this.#channel = channel;
    if (this.#code) this.offer(this.#code);
    this.#code = undefined;
    this.#listener.attached();
    this.#receive({ op: "status", status });
    whenGone(worker, () => {
      setTimeout(() => this.#replace(host), LAST_WORDS_MS);
    });
  }

  #receive(message: ToTab): void {
    if (typeof message !== "string") {
      this.#ended ||=
        message.op === "outdated" || (message.op === "status" && message.status.state === "failed");
    }
    this.#listener.received(message);
  }

  #replace(host: string | undefined): void {
    this.#channel?.close();
    this.#channel = undefined;
    if (this.#ended) return;
    this.#listener.detached();
    if (host === this.#tab) this.#own = undefined;
    // Another tab's worker ends whenever that tab closes.
    if (!host || host === this.#tab) this.#deaths.push(Date.now());
    const recent = this.#deaths.filter((at) => at > Date.now() - 60_000);
    if (recent.length > DEATHS_A_MINUTE) this.#fail("talkboard's worker keeps stopping.");
    else this.#find();
  }

  #fail(message: string): void {
    this.#receive({ op: "status", status: { state: "failed", message } });
  }
}
