import { expect, test } from "claude-code/testing";
import { world } from "./world.ts";

const usage = {
  input_tokens: 1,
  output_tokens: 1,
  cache_creation_input_tokens: 0,
  cache_read_input_tokens: 0,
};

test("it reports the context and cost, and submits a prompt as the user's", async ($, on) => {
  const board = world($, on);
  const prompts: unknown[] = [];
  on("prompt.submit", (_, e) => {
    prompts.push([e.text, e.origin]);
    return { text: e.text };
  });
  await board.start();
  expect(board.reports()[0]?.report).toMatchObject({ context_tokens: 7, context_window: 100, cost_usd: 0.5 });

  await board.order({ kind: "prompt", text: "!ls" });
  expect(prompts).toEqual([["!ls", { kind: "plugin", name: "talkboard", asUser: true }]]);
  expect(board.outcomes().at(-1)).toEqual({ id: "o1", finished: true });

  await board.order({ kind: "prompt", text: "late", session: "before-clear" });
  expect(prompts).toHaveLength(1);
  expect(board.outcomes().at(-1)?.problem).toContain("new conversation");
});

test("a prompt that a hook drops is reported with the reason", async ($, on) => {
  const board = world($, on);
  on("prompt.submit", () => ({ drop: "not today" }));
  await board.start();
  await board.order({ kind: "prompt", text: "hi" });
  expect(board.outcomes().at(-1)?.problem).toBe("not today");
});

test("a listener without the proof is told nothing", async ($, on) => {
  const board = world($, on, { proof: "wrong" });
  await board.start();
  await board.become("busy");
  await board.clock.advance(5000);
  expect(board.calls.length).toBeGreaterThan(1);
  for (const call of board.calls) expect(call).toEqual({ route: "hello", body: {} });
});

test("with the bridge down it makes no call", async ($, on) => {
  const board = world($, on, { down: true });
  await board.start();
  await board.turn("t1");
  await board.clock.advance(10_000);
  expect(board.calls).toEqual([]);
});

test("a one-off run is left alone, and a headless one is never held", async ($, on) => {
  const board = world($, on, { entrypoint: "sdk-cli" });
  await board.become("busy");
  await board.start(false);
  await board.clock.advance(5000);
  expect(board.calls).toEqual([]);

  await board.become("idle");
  await board.clock.advance(2000);
  const polls = board.calls.filter(({ route }) => route === "orders");
  expect(new Set(polls.map(({ body }) => body.hold))).toEqual(new Set([false]));
});

test("it suggests once a turn, and not for an old reply", async ($, on) => {
  const board = world($, on);
  let forks = 0;
  on("model.fork", () => ({ value: { isAnswered: true, text: forks++ ? "run the tests" : "NONE", usage } }));
  await board.start();
  await board.turn("t1");
  await board.order({ kind: "suggest" });
  await board.order({ kind: "suggest" });
  expect(forks).toBe(1);

  await board.turn("t2");
  await board.order({ kind: "suggest" });
  expect(board.reports().at(-1)?.report.suggestion).toBe("run the tests");

  await board.turn("t3");
  expect(board.reports().at(-1)?.report.suggestion).toBeUndefined();
  await board.clock.advance(5 * 60 * 1000);
  await board.order({ kind: "suggest" });
  expect(forks).toBe(2);
});

test("a switch of ultracode during a turn is followed by one /effort status", async ($, on) => {
  const board = world($, on);
  const runs: string[] = [];
  on("command.run", (_, e) => {
    runs.push(e.args);
    return {};
  });
  await board.start();
  await board.order({ kind: "command", command: "effort", args: "ultracode" });
  await board.turn("t1", () => board.order({ kind: "command", command: "effort", args: "ultracode off" }));
  await board.turn("t2");
  expect(runs).toEqual(["ultracode", "ultracode off", "status"]);
});
