/** Fetching the board's orders and carrying them out. */

import type { EngineInterface } from "claude-code";
import { call, connect, disconnect, HELD_MS, isConnected, RETRY_MS } from "./bridge.ts";
import { chat, report } from "./chat.ts";
import { type Choice, choose, noteEffort } from "./model.ts";

type Order = { id: string; session: string } & (
  | { kind: "prompt"; text: string }
  | { kind: "command"; command: string; args: string }
  | { kind: "interrupt" }
  | { kind: "suggest" }
  | ({ kind: "model" } & Choice)
);

const HEADLESS_POLL_MS = 500;
const FRESH_REPLY_MS = 5 * 60 * 1000;
const SUGGESTION_CHARACTERS = 200;
const SUGGESTION_PROMPT =
  "Suggest the message that the user is most likely to send you next, in their voice, in one line of at " +
  "most twelve words. Answer with that line alone, or with NONE if no next message is likely.";

async function suggest($: EngineInterface): Promise<void> {
  const { repliedAt } = chat;
  if (repliedAt === undefined || chat.suggestion || chat.turn) return;
  chat.repliedAt = undefined;
  if ((await $.clock.now()) - repliedAt >= FRESH_REPLY_MS) return;
  const session = await $.session.id();
  const reply = await $.model.fork({ prompt: SUGGESTION_PROMPT });
  const movedOn = chat.turn || chat.repliedAt !== undefined || session !== (await $.session.id());
  if (!reply.isAnswered || movedOn) return;
  const line = reply.text.trim();
  if (line !== "NONE" && line.length <= SUGGESTION_CHARACTERS) chat.suggestion ??= line;
}

async function carryOut($: EngineInterface, order: Order): Promise<void> {
  switch (order.kind) {
    case "prompt": {
      const { drop } = await $.prompt.submit({ text: order.text, asUser: true });
      if (drop !== undefined) throw new Error(drop);
      return;
    }
    case "command":
      if (order.command === "effort") noteEffort(order.args);
      await $.command.run({ command: order.command, args: order.args });
      return;
    case "interrupt":
      return chat.turn ? $.turn.abort({ turnId: chat.turn }) : undefined;
    case "suggest":
      return suggest($);
    case "model":
      return choose(order);
    default:
      throw new Error("This chat runs an older mod. Run /reload-plugins in it.");
  }
}

async function obey($: EngineInterface, order: Order): Promise<void> {
  const { id } = order;
  try {
    if (order.session !== (await $.session.id())) throw new Error("The chat has begun a new conversation.");
    chat.outcomes.push({ id, finished: false });
    void report($);
    await carryOut($, order);
    chat.outcomes.push({ id, finished: true });
  } catch (error) {
    const problem = error instanceof Error ? error.message : String(error);
    chat.outcomes.push({ id, finished: true, problem: problem.toWellFormed() });
  }
  await report($);
}

let serving = false;

/** Whether the board may take part in this chat. */
export const isServing = () => serving;

/**
 * Take orders for as long as the mod is loaded. A held call would keep a headless run from ending, and a
 * timer does not, so `hold` is for terminals and agents only.
 */
export async function serve($: EngineInterface, hold: boolean): Promise<void> {
  serving = true;
  for (;;) {
    try {
      if (!isConnected()) {
        await connect($);
        await report($);
      }
      const orders = await call<Order[]>($, "orders", { hold }, hold ? HELD_MS : undefined);
      for (const order of orders) void obey($, order);
      if (!hold) await $.clock.sleep(HEADLESS_POLL_MS);
    } catch {
      disconnect();
      await $.clock.sleep(RETRY_MS); // rejects once the mod is unloaded, which ends the loop
    }
  }
}
