/** The tabs that this worker serves. The core knows each by a number. */

import { channelBetween, type ToTab, type ToWorker, whenGone } from "../link/protocol";

export interface TabsListener {
  received(tab: number, message: ToWorker): void;
  closed(tab: number): void;
}

export class Tabs {
  #worker: string;
  #listener: TabsListener;
  #known = new Set<string>();
  #channels = new Map<number, BroadcastChannel>();

  constructor(worker: string, listener: TabsListener) {
    this.#worker = worker;
    this.#listener = listener;
  }

  /** Listen to a tab until it closes. Doing so twice does nothing. */
  admit(id: string): void {
    if (this.#known.has(id)) return;
    const tab = this.#known.add(id).size;
    const channel = channelBetween(id, this.#worker);
    channel.onmessage = ({ data }) => this.#listener.received(tab, data);
    this.#channels.set(tab, channel);
    whenGone(id, () => {
      // What it sent as it closed, such as a last edit, may still be on its way.
      setTimeout(() => {
        channel.close();
        this.#channels.delete(tab);
        this.#listener.closed(tab);
      }, 1000);
    });
  }

  tell(tab: number, message: ToTab): void {
    this.#channels.get(tab)?.postMessage(message);
  }

  tellAll(message: ToTab): void {
    for (const channel of this.#channels.values()) channel.postMessage(message);
  }
}
