/**
 * What tabs and the worker say to each other.
 *
 * They talk over broadcast channels, so a browser has one core whether a shared worker runs it or the
 * dedicated worker of some tab. Each side holds a Web Lock for life, whose release tells the other of its end.
 */

import type { Change } from "./patches";
import type { LinkStatus } from "./store";

/** Where tabs and workers meet. Every build listens here, so a `claim` must keep its shape. */
export const LOBBY = "talkboard/lobby/1";

export type LobbyMessage =
  /** A worker has started. One of another build makes way. */
  | { op: "claim"; build: string }
  /** A worker now runs the core, and wants to hear from every tab. */
  | { op: "up" }
  /** A worker's last words, for every tab of its build, even one that it has not yet heard from. */
  | { op: "bye"; build: string; message: ToTab }
  | { op: "hello"; build: string; tab: string; code?: string }
  /** `host` is the tab whose dedicated worker this is. */
  | { op: "welcome"; tab: string; worker: string; host?: string; status: LinkStatus };

/** A string is a JSON array of `Request`s, which goes to the core as it is. */
export type ToWorker = string | { op: "offer"; code: string } | { op: "clear" };

/** A string is a JSON array of `Reply`s. */
export type ToTab =
  | string
  | { op: "status"; status: LinkStatus }
  | { op: "fault"; text: string }
  | { op: "cleared"; ok: boolean }
  | { op: "outdated" };

export type Request =
  | { op: "watch"; key: string; topic: string; args: object }
  | { op: "unwatch"; key: string }
  | { op: "do"; id: number; intent: string; args: object };

export type Reply =
  | { op: "patch"; key: string; changes: Change[] }
  | { op: "broken"; key: string; message: string }
  | { op: "done"; id: number; value: unknown }
  | { op: "failed"; id: number; message: string };

export function channelBetween(tab: string, worker: string): BroadcastChannel {
  return new BroadcastChannel(`talkboard/${tab}/${worker}`);
}

/** Wait for a lock, and keep it for life. Where the browser denies locks, go on without. */
export function hold(name: string): Promise<void> {
  return new Promise((held) => {
    const forever = () => new Promise<never>(() => held());
    navigator.locks.request(`talkboard/${name}`, forever).catch(() => held());
  });
}

/** Call `gone` once the holder of a lock has ended. */
export function whenGone(name: string, gone: () => void): void {
  navigator.locks.request(`talkboard/${name}`, { mode: "shared" }, gone).catch(() => {});
}
