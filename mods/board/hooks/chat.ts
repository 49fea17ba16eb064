/** What the mod knows of its chat, and telling the bridge. */

import type { EngineInterface, SessionState } from "claude-code";
import { call, isConnected, isStandby, RETRY_MS } from "./bridge.ts";

export type Request = { nonce: string; tool: string; input: string; subagent?: string };
export type Outcome = { id: string; finished: boolean; problem?: string };

type Chat = {
  status: SessionState["status"];
  /** The main loop's turn in progress. */
  turn?: string;
  /** When the last reply ended, until a suggestion has been asked for. */
  repliedAt?: number;
  suggestion?: string;
  requests: Request[];
  /** How orders went, until the bridge has heard. */
  outcomes: Outcome[];
  /** The user chose a model in the chat, which ends the board's choice. */
  ownModel: boolean;
};

export const chat: Chat = { status: "idle", requests: [], outcomes: [], ownModel: false };

let sending: Promise<void> = Promise.resolve();

async function send($: EngineInterface): Promise<void> {
  if (!isConnected()) return;
  const [session, usage] = await Promise.all([$.session.id(), $.session.usage()]);
  const outcomes = [...chat.outcomes];
  await call($, "report", {
    session,
    outcomes,
    own_model: chat.ownModel,
    report: {
      status: chat.status,
      suggestion: chat.suggestion?.toWellFormed(),
      context_tokens: usage.context.tokens,
      context_window: usage.context.window,
      cost_usd: usage.cost?.usd,
      requests: chat.requests,
    },
  });
  chat.outcomes.splice(0, outcomes.length);
}

/** Send the whole state. Reports go one at a time, so an old one never overtakes a new one. Never rejects. */
export function report($: EngineInterface): Promise<void> {
  const again = () => {
    if (!isStandby()) $.clock.after(RETRY_MS, () => void report($));
  };
  sending = sending
    .then(() => send($))
    .catch(again)
    .catch(() => {});
  return sending;
}

declare global {
  interface String {
    toWellFormed(): string;
  }
}
