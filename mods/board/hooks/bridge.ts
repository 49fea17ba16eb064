/** Finding the bridge, making sure that it is the user's own, and calling it. */

import type { EngineInterface } from "claude-code";

/** What the bridge leaves in its data folder, readable by the user alone. `proof` is there while it runs. */
export type Address = { version: number; socket: string; proof?: string; command: string[]; data: string };

const PROTOCOL = 1;
const QUICK_MS = 5000;
const CONFLICT = 409;

/** Tells this load of the mod from any other. It outlasts `/clear`, which changes the session's id. */
const instance = crypto.randomUUID();

let verified: Address | undefined;
let standby = false;

export const isConnected = () => verified !== undefined;

/** Whether another copy of the mod speaks for this chat. */
export const isStandby = () => standby;

async function dataFolders($: EngineInterface): Promise<string[]> {
  const pinned = await $.fs.read(`${$.plugin.root}/data-folder`).catch(() => "");
  if (pinned) return [pinned];
  const home = await $.env.get("HOME");
  const named = await $.env.get("TALKBOARD_DATA");
  if (named) return [named.replace(/^~(?=\/|$)/, () => home ?? "")];
  const shared = (await $.env.get("XDG_DATA_HOME")) || `${home}/.local/share`;
  return [`${shared}/talkboard`, `${home}/Library/Application Support/talkboard`];
}

/** The address that talkboard last left, if it has ever run. */
export async function findAddress($: EngineInterface): Promise<Address | undefined> {
  for (const folder of await dataFolders($)) {
    // A relative folder would be looked for in the project, which anyone may have written.
    const text = folder.startsWith("/") && (await $.fs.read(`${folder}/mod/address.json`).catch(() => ""));
    if (text) return JSON.parse(text);
  }
  return undefined;
}

async function post($: EngineInterface, to: Address, route: string, body: object, timeoutMs: number) {
  const reply = await $.http.fetch(`http://talkboard/mod/${route}`, {
    method: "POST",
    socketPath: to.socket,
    body: JSON.stringify(body),
    redirect: "manual",
    timeoutMs,
  });
  if (reply.headers["x-talkboard-proof"] !== to.proof) throw new Error("that is not the user's bridge");
  return reply;
}

/** Nothing about the chat is sent until whoever listens has shown the proof. Rejects if nobody does. */
export async function connect($: EngineInterface): Promise<void> {
  const address = await findAddress($);
  if (!address?.proof || address.version !== PROTOCOL) throw new Error("the bridge is down");
  await post($, address, "hello", {}, QUICK_MS);
  verified = address;
}

export function disconnect(): void {
  verified = undefined;
}

/** Call the bridge. Rejects unless it says yes. */
export async function call<Reply>($: EngineInterface, route: string, body: object, timeoutMs = QUICK_MS) {
  if (!verified) throw new Error("not connected");
  const reply = await post($, verified, route, { instance, ...body }, timeoutMs);
  if (route === "report") standby = reply.status === CONFLICT;
  if (!reply.ok) throw new Error(reply.text);
  return JSON.parse(reply.text) as Reply;
}

export const RETRY_MS = 2000;

/** Longer than the bridge ever holds a call. */
export const HELD_MS = 6 * 60 * 1000;
