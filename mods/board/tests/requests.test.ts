import { expect, test } from "claude-code/testing";
import { world } from "./world.ts";

const bash = (command: string) => ({ tool_name: "Bash", tool_input: { command } });

test("an answer to a request that was settled in the terminal leaves the next one alone", async ($, on) => {
  const board = world($, on);
  on("classic.PermissionRequest", () => ({}));
  await board.start();
  await board.become("waiting");
  const first = $.classic.PermissionRequest(bash("touch a"));
  await board.clock.settle();
  const [stale] = board.nonces();

  await board.become("busy");
  expect(await first).toEqual({});
  await board.become("waiting");
  const second = $.classic.PermissionRequest(bash("touch a"));
  await board.clock.settle();
  const [fresh] = board.nonces();
  expect(fresh).not.toBe(stale);

  await board.answer(stale, { allow: true });
  expect(board.nonces()).toEqual([fresh]);
  await board.answer(fresh, { allow: false, message: "use b" });
  expect(await second).toEqual({ decision: { behavior: "deny", message: "The user said no: use b" } });
  expect(board.nonces()).toEqual([]);
});

test("of two requests at once, the one that ran is withdrawn, and an allow adds no rule", async ($, on) => {
  const board = world($, on);
  on("classic.PermissionRequest", () => ({}));
  on("classic.PostToolUse", () => ({}));
  await board.start();
  await board.become("waiting");
  const [first, second] = ["a", "b"].map((command) => $.classic.PermissionRequest(bash(command)));
  await board.clock.settle();
  await $.classic.PostToolUse({ ...bash("a"), tool_response: {}, tool_use_id: "u1" });
  expect(await first).toEqual({});
  await board.clock.settle();
  expect(board.nonces()).toHaveLength(1);
  await board.answer(board.nonces()[0], { allow: true });
  expect(await second).toEqual({ decision: { behavior: "allow" } });
});

test("the user's own hook decides first", async ($, on) => {
  const board = world($, on);
  on("classic.PermissionRequest", () => ({ decision: { behavior: "deny" } }));
  await board.start();
  await board.become("waiting");
  expect(await $.classic.PermissionRequest(bash("rm -r x"))).toEqual({ decision: { behavior: "deny" } });
  expect(board.nonces()).toEqual([]);
});

test("a request whose dialog waits for the hook is let go", async ($, on) => {
  const board = world($, on);
  on("classic.PermissionRequest", () => ({}));
  await board.start();
  await board.become("busy");
  const asked = $.classic.PermissionRequest({ ...bash("touch a"), agent_id: "a1" });
  await board.clock.advance(1000);
  expect(await asked).toEqual({});
  expect(board.reports().flatMap(({ report }) => report.requests)).toEqual([]);
});
