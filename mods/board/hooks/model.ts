/** The model and effort that the board chose for this chat, and the record of an ultracode switch. */

import type { EngineInterface, TurnStepInput } from "claude-code";
import { chat } from "./chat.ts";

export type Choice = { model: string | null; effort: TurnStepInput["effort"] | null };

let choice: Choice | undefined;
let replaced: string | undefined;
let switchedMidTurn = false;

export function choose(chosen: Choice): void {
  choice = chosen;
}

/** A step of the main loop with the board's choice, until the user picks a model or effort in the chat. */
export function steer(step: TurnStepInput): TurnStepInput {
  if (!choice || chat.ownModel || step.agentId) return step;
  const own = `${step.model} ${step.effort}`;
  replaced ??= own;
  chat.ownModel = own !== replaced;
  if (chat.ownModel) return step;
  return { ...step, model: choice.model ?? step.model, ...(choice.effort && { effort: choice.effort }) };
}

/** Note the arguments of an `/effort` run. */
export function noteEffort(args: string): void {
  if (chat.turn && args.includes("ultracode")) switchedMidTurn = true;
}

/** A switch during a turn leaves nothing in the transcript, so have the chat say where it stands. */
export async function recordEffort($: EngineInterface): Promise<void> {
  if (!switchedMidTurn) return;
  switchedMidTurn = false;
  await $.command.run({ command: "effort", args: "status" });
}
