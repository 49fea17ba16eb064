/** A stand-in for all that lies beneath the mod: the session, the data folder and the bridge. */

import type { On, SessionState } from "claude-code";
import { type Engine, mock } from "claude-code/testing";

type Body = Record<string, unknown>;
type Report = { session: string; outcomes: Body[]; report: { requests: { nonce: string }[] } & Body };
type Options = { proof?: string; down?: boolean; entrypoint?: string };

const ADDRESS = { version: 1, socket: "/data/run/bridge.sock", command: ["python", "open"], data: "/data" };

export function world(
  $: Engine,
  on: On,
  { proof = "right", down = false, entrypoint = "cli" }: Options = {},
) {
  const clock = mock.clock(on);
  const calls: { route: string; body: Body }[] = [];
  const held = new Map<string, (reply: unknown) => void>();
  let state: SessionState = { status: "idle" };

  mock.env(on, { HOME: "/home/u", TALKBOARD_DATA: "/data", CLAUDE_CODE_ENTRYPOINT: entrypoint });
  on("fs.read", (_, e) =>
    e.path === "/data/mod/address.json"
      ? { value: JSON.stringify({ ...ADDRESS, proof: down ? undefined : "right" }) }
      : { deny: "no such file" },
  );
  on("session.id", () => ({ value: "s1" }));
  on("session.root", () => ({ value: "/project" }));
  on("session.info", () => ({ value: { transcriptPath: "", state } }));
  on("session.usage", () => ({
    value: { startedAt: 0, rateLimits: [], context: { tokens: 7, window: 100 }, cost: { usd: 0.5 } },
  }));
  on("command.register", (_, e) => ({ value: { command: e.name } }));
  on("session.start", (_, e) => ({ cwd: e.cwd }));
  on("session.state", (_, e) => ({ status: e.status }));
  on("turn.start", (_, e) => ({ turnId: e.turnId }));
  on("turn.complete", (_, e) => ({ text: e.answer }));
  on("http.fetch", async (_, e) => {
    const route = e.url.split("/").at(-1) ?? "";
    const body = JSON.parse(String(e.init?.body));
    calls.push({ route, body });
    const holds = route === "answer" || (route === "orders" && body.hold);
    const reply = holds ? await new Promise((resolve) => held.set(body.nonce ?? route, resolve)) : [];
    const headers = { "x-talkboard-proof": proof };
    return { value: { status: 200, ok: true, headers, text: JSON.stringify(reply) } };
  });

  const reports = () => calls.filter(({ route }) => route === "report").map(({ body }) => body as Report);
  const reply = (to: string, content: unknown) => {
    held.get(to)?.(content);
    return clock.settle();
  };
  return {
    clock,
    calls,
    reports,
    nonces: () =>
      reports()
        .at(-1)
        ?.report.requests.map(({ nonce }) => nonce) ?? [],
    outcomes: () => reports().flatMap(({ outcomes }) => outcomes),
    order: (order: Body) => reply("orders", [{ id: "o1", session: "s1", ...order }]),
    answer: (nonce = "", answer: Body = {}) => reply(nonce, { nonce, answers: {}, message: "", ...answer }),
    async start(isInteractive = true) {
      await $.session.start({ cwd: "/project", surface: isInteractive ? "terminal" : null, isInteractive });
      await clock.settle();
    },
    async become(status: SessionState["status"]) {
      state = { status };
      await $.session.state(state);
      await clock.settle();
    },
    async turn(turnId: string, during?: () => Promise<unknown>) {
      await $.turn.start({ text: "hi", turnId });
      await during?.();
      await $.turn.complete({ turnId, answer: "ok", reason: "answer", durationMs: 1, isAborted: false });
      await clock.settle();
    },
  };
}
