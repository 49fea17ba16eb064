/** The board's mod: which of Claude Code's events lead to what. */

import type { EngineInterface, Register } from "claude-code";
import { findAddress } from "./bridge.ts";
import { chat, report } from "./chat.ts";
import { noteEffort, recordEffort, steer } from "./model.ts";
import { isServing, serve } from "./orders.ts";
import { offer, withdrawClosed, withdrawLoop, withdrawRun } from "./requests.ts";

const SETTLE_MS = 1000;

const ignore = () => {};

/** A one-off run is left alone. What tells a script's long session from one is that it sits idle. */
async function start($: EngineInterface, isInteractive: boolean): Promise<void> {
  if (!isInteractive && (await $.env.get("CLAUDE_CODE_ENTRYPOINT"))?.startsWith("sdk")) {
    do await $.clock.sleep(SETTLE_MS);
    while (chat.status !== "idle");
  }
  await serve($, isInteractive);
}

/** The process goes on under a new id, and no event says when. */
async function followNewSession($: EngineInterface, ended: string): Promise<void> {
  for (let tries = 0; tries < 50 && (await $.session.id()) === ended; tries++) await $.clock.sleep(100);
  await report($);
}

async function openBoard($: EngineInterface): Promise<string> {
  const address = await findAddress($);
  if (!address) return "Run `talkboard` once in a terminal, so that this command can find it.";
  const ran = await $.process.run([...address.command, await $.session.root()], {
    cwd: address.data, // never the project, whose files Python could import
    env: { TALKBOARD_DATA: address.data },
    timeoutMs: 60_000,
  });
  return (ran.exitCode === 0 ? ran.stdout : ran.stderr).trim();
}

export const register: Register = (on) => {
  on("session.start", async ($, e, next) => {
    $.clock.after(0, () => void start($, e.isInteractive).catch(ignore));
    const description = "Open the board for this folder";
    await $.command.register({ name: "talkboard", description, immediate: true });
    return next(e);
  });

  on("session.end", ($, e, next) => {
    Object.assign(chat, { suggestion: undefined, repliedAt: undefined, turn: undefined });
    if (e.reason === "clear" || e.reason === "resume") void followNewSession($, e.sessionId).catch(ignore);
    return next(e);
  });

  on("session.state", async ($, e, next) => {
    chat.status = e.status;
    await withdrawClosed($);
    void report($);
    return next(e);
  });

  on("session.measure", ($, e, next) => {
    void report($);
    return next(e);
  });

  on("turn.start", ($, e, next) => {
    if (!e.agentId) {
      Object.assign(chat, { turn: e.turnId, suggestion: undefined, repliedAt: undefined });
      void report($);
    }
    return next(e);
  });

  on("turn.step", async function* (_, e, next) {
    withdrawLoop(e.agentId);
    return yield* next(steer(e));
  });

  on("turn.complete", async ($, e, next) => {
    withdrawLoop(e.agentId);
    if (!e.agentId) {
      chat.turn = undefined;
      chat.repliedAt = e.reason === "answer" ? await $.clock.now() : undefined;
      $.clock.after(0, () => void recordEffort($).catch(ignore));
    }
    return next(e);
  });

  on("prompt.suggest", ($, e, next) => {
    if (!chat.turn) chat.suggestion = e.text;
    void report($);
    return next(e);
  });

  // The user's own hooks and rules decide first. On any failure here, the dialog is all there is.
  on("classic.PermissionRequest", async ($, e, next) => {
    const beneath = await next(e);
    if (beneath.decision || !isServing()) return beneath;
    const decision = await offer($, e).catch(() => undefined);
    return decision ? { ...beneath, decision } : beneath;
  });

  on("classic.PostToolUse", (_, e, next) => {
    withdrawRun(e);
    return next(e);
  });

  on("classic.PostToolUseFailure", (_, e, next) => {
    withdrawRun(e);
    return next(e);
  });

  on("command.run", { command: "effort" }, (_, e, next) => {
    if (isServing()) noteEffort(e.args);
    return next(e);
  });

  // The address holds a code that lets a browser in, so the model is not shown it.
  on("command.run", { command: "talkboard" }, async ($) => ({
    text: await openBoard($).catch((error) => `Could not start talkboard: ${error.message}`),
    isTextDisplayOnly: true,
  }));
};
