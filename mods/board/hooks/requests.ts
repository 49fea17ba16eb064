/** Permission prompts, questions and plans: each is offered to the board while its dialog is open. */

import type { EngineInterface, PermissionRequestDecision } from "claude-code";
import { call, HELD_MS, isConnected, isStandby } from "./bridge.ts";
import { chat, type Request, report } from "./chat.ts";

type Asked = { tool_name: string; tool_input: unknown; agent_id?: string; agent_type?: string };
type Answer = { nonce: string; allow: boolean; answers: Record<string, string>; message: string };
type Open = { asked: Asked; request: Request; shown: boolean; close: () => void };

/** The board shows an input whole or not at all, and a report has to fit in one call. */
const INPUT_CHARACTERS = 400_000;
const DIALOG_MS = 400;

const open = new Set<Open>();

function list($: EngineInterface): Promise<void> {
  chat.requests = [...open].filter(({ shown }) => shown).map(({ request }) => request);
  return report($);
}

function decide(answer: Answer, asked: Asked): PermissionRequestDecision {
  if (answer.allow !== true) {
    const message = answer.message ? `The user said no: ${answer.message}` : "The user said no.";
    return { behavior: "deny", message };
  }
  // Claude Code ignores a bare allow for the two tools whose whole point is the dialog.
  const input = asked.tool_input as Record<string, unknown>;
  if (asked.tool_name === "ExitPlanMode") return { behavior: "allow", updatedInput: input };
  if (asked.tool_name !== "AskUserQuestion") return { behavior: "allow" };
  return { behavior: "allow", updatedInput: { ...input, answers: answer.answers } };
}

/** A hook's time limit stops only while one of its own calls is out, so every wait here is such a call. */
async function answerTo($: EngineInterface, entry: Open): Promise<Answer | undefined> {
  const { nonce } = entry.request;
  while (open.has(entry) && !isStandby()) {
    try {
      const answer = await call<Answer | null>($, "answer", { nonce }, HELD_MS);
      if (answer?.nonce === nonce) return answer;
    } catch {
      await $.process.run(["sleep", "1"]); // the bridge may yet start
    }
  }
  return undefined;
}

async function isWaiting($: EngineInterface): Promise<boolean> {
  return (await $.session.info()).state?.status === "waiting";
}

/** The board's decision, or nothing once the request was settled elsewhere. */
export async function offer(
  $: EngineInterface,
  asked: Asked,
): Promise<PermissionRequestDecision | undefined> {
  const input = JSON.stringify(asked.tool_input);
  if (input.length > INPUT_CHARACTERS || (asked.agent_id && !isConnected())) return undefined;
  const subagent = asked.agent_id && (asked.agent_type ?? "subagent");
  const request = { nonce: crypto.randomUUID(), tool: asked.tool_name, input, subagent };
  const entry: Open = { asked, request, shown: false, close: () => {} };
  const closed = new Promise<undefined>((resolve) => {
    entry.close = () => {
      open.delete(entry);
      resolve(undefined);
    };
  });
  open.add(entry);
  try {
    // A background subagent's dialog opens only after this hook has returned. Never stand in its way.
    for (let waited = 0; !(await isWaiting($)); waited += DIALOG_MS / 8) {
      if (waited >= DIALOG_MS || !open.has(entry)) return undefined;
      await $.clock.sleep(DIALOG_MS / 8);
    }
    entry.shown = true;
    await list($);
    const answer = await Promise.race([closed, answerTo($, entry)]);
    return answer && open.has(entry) ? decide(answer, asked) : undefined;
  } finally {
    entry.close();
    void list($);
  }
}

/** Withdraw the requests whose dialogs have closed. The state is read afresh, since its events lag. */
export async function withdrawClosed($: EngineInterface): Promise<void> {
  const shown = [...open].filter((entry) => entry.shown);
  if (shown.length > 0 && !(await isWaiting($))) for (const entry of shown) entry.close();
}

/** Withdraw the request for a call that has run. The chat may go on waiting, for the next one. */
export function withdrawRun(ran: Asked): void {
  if (open.size === 0) return;
  const input = JSON.stringify(ran.tool_input);
  const same = ({ asked, request }: Open) =>
    asked.agent_id === ran.agent_id && asked.tool_name === ran.tool_name && request.input === input;
  [...open].find(same)?.close();
}

/** Withdraw all that one loop asked, once it has moved on. */
export function withdrawLoop(agent: string | undefined): void {
  for (const entry of open) if (entry.asked.agent_id === agent) entry.close();
}
