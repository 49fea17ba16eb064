/** The data in a snapshot's file, and the check that it is whole before any of it is drawn. */
import * as z from "zod/mini";
import type { Snapshot } from "../generated/core";

const FORMAT = "talkboard-snapshot";
const VERSION = 1;

const text = z.string();
const maybeText = z.nullable(text);
const flag = z.boolean();
const count = z.int().check(z.gte(0));
const time = z.int().check(z.gte(-8e15), z.lte(8e15)); // what a Date can hold
const messageState = z.enum(["read", "unread", "held", "refused", "failed", "unknown"]);
const NOTE_STATES = ["sending", "queued", "held", "delivered", "failed"] as const;

const chat = z.object({
  session: text,
  title: text,
  name: maybeText,
  model: maybeText,
  kind: z.enum(["terminal", "editor", "agent"]),
  state: z.enum(["working", "waiting", "idle", "asleep", "ended", "unknown"]),
  wait: z.nullable(z.enum(["permission", "question", "plan", "held", "dialog", "error"])),
  detail: maybeText,
  since: z.null(),
  folder: text,
  folder_label: text,
  branch: maybeText,
  worktree: maybeText,
  address: z.null(),
  on_windows: flag,
  unreachable: maybeText,
});
const card = z.object({ id: text, x: z.int(), y: z.int(), title: text, renamed: flag, chat });
const arrow = z.object({
  id: text,
  source: text,
  target: text,
  reason: text,
  state: z.enum([...NOTE_STATES, "ended", "connected"]),
  problem: maybeText,
  silent: flag,
  alerts: z.array(z.never()),
  count,
});
const entry = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("message"),
    id: text,
    at: time,
    sender: text,
    text,
    state: messageState,
    problem: maybeText,
    before_arrow: flag,
  }),
  z.object({
    type: z.literal("note"),
    id: text,
    at: time,
    to: text,
    text,
    state: z.enum(NOTE_STATES),
    problem: maybeText,
    route: maybeText,
    reworded: maybeText,
    can_resend: z.literal(false),
  }),
]);
const lines = z.array(
  z.object({ id: text, at: time, role: z.enum(["user", "chat", "step"]), who: text, text }),
);

const snapshot = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  at: time,
  board: z.object({
    id: z.literal("snapshot"),
    name: text,
    folder: text,
    problem: z.null(),
    cards: z.record(text, card),
    arrows: z.record(text, arrow),
    undo: z.null(),
    redo: z.null(),
  }),
  threads: z.array(z.object({ source: text, target: text, entries: z.array(entry), said: lines })),
  chats: z.array(z.object({ card: text, lines, cut: flag })),
  timeline: z.array(z.object({ id: text, at: time, source: text, target: text, state: messageState })),
});

export class Unreadable extends Error {}

/** Whether every id names something that is there. */
function hangsTogether({ board, threads, chats, timeline }: Snapshot): boolean {
  const isCard = (id: string) => Object.hasOwn(board.cards, id);
  const entries = new Set(threads.flatMap((thread) => thread.entries.map(({ id }) => id)));
  const pairs = [...Object.values(board.arrows), ...threads, ...timeline];
  return (
    [board.cards, board.arrows].every((all) => Object.entries(all).every(([key, { id }]) => key === id)) &&
    pairs.every(({ source, target }) => source !== target && isCard(source) && isCard(target)) &&
    threads.every(({ source, target, entries }) =>
      entries.every((each) => [source, target].includes(each.type === "note" ? each.to : each.sender)),
    ) &&
    chats.every((each) => isCard(each.card)) &&
    timeline.every(({ id }) => entries.has(id))
  );
}

/** The snapshot in `json`. Throws `Unreadable`, whose message is for the user. */
export function readSnapshot(json: string): Snapshot {
  let data: { format?: unknown; version?: unknown } | null;
  try {
    data = JSON.parse(json);
  } catch {
    throw new Unreadable("Its data is cut short or damaged.");
  }
  if (data?.format !== FORMAT) throw new Unreadable("It holds no talkboard snapshot.");
  if (typeof data.version === "number" && data.version !== VERSION)
    throw new Unreadable(`Its data has version ${data.version}, and this viewer reads version ${VERSION}.`);
  const checked = snapshot.safeParse(data);
  if (!checked.success)
    throw new Unreadable(`Its data is damaged at ${checked.error.issues[0]?.path.join(".")}.`);
  if (!hangsTogether(checked.data)) throw new Unreadable("Its data names a card or message that is missing.");
  return checked.data;
}
