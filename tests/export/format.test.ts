import { expect, test } from "vitest";
import type { CardView, Snapshot } from "../../webapp/js/generated/core";
import { find, findables } from "../../webapp/js/viewer/finding";
import { readSnapshot, Unreadable } from "../../webapp/js/viewer/format";
import { topicsOf } from "../../webapp/js/viewer/topics";

function card(id: string): CardView {
  const absent = {
    model: null,
    wait: null,
    since: null,
    branch: null,
    worktree: null,
    address: null,
    unreachable: null,
  };
  const chat = {
    session: id,
    title: id,
    name: id,
    detail: "Done",
    folder: "~",
    folder_label: "~",
    on_windows: false,
  };
  return {
    id,
    x: 0,
    y: 0,
    title: id,
    renamed: false,
    chat: { ...chat, ...absent, kind: "agent", state: "idle" },
  };
}

const ends = { source: "a", target: "b" };
const SAMPLE: Snapshot = {
  format: "talkboard-snapshot",
  version: 1,
  at: 5,
  board: {
    id: "snapshot",
    name: "Shop",
    folder: "~",
    problem: null,
    undo: null,
    redo: null,
    cards: { a: card("a"), b: card("b") },
    arrows: {
      "a>b": {
        id: "a>b",
        ...ends,
        reason: "why",
        state: "delivered",
        problem: null,
        silent: false,
        alerts: [],
        count: 1,
      },
    },
  },
  threads: [
    {
      ...ends,
      entries: [
        {
          type: "note",
          id: "e1",
          at: 1,
          to: "a",
          text: "Talk",
          state: "delivered",
          problem: null,
          route: null,
          reworded: null,
          can_resend: false,
        },
        {
          type: "message",
          id: "e2",
          at: 2,
          sender: "a",
          text: "Cafe\u0301 (open)",
          state: "read",
          problem: null,
          before_arrow: false,
        },
      ],
      said: [{ id: "s1", at: 3, role: "user", who: "The user", text: "Go on" }],
    },
  ],
  chats: [{ card: "a", cut: false, lines: [{ id: "e3", at: 4, role: "step", who: "a", text: "Read x" }] }],
  timeline: [{ id: "e2", at: 2, ...ends, state: "read" }],
};
const WHOLE = JSON.stringify(SAMPLE);

/** Either the file is refused in words, or all that the page asks of it can be answered. */
function opens(json: string): boolean {
  let snapshot: Snapshot;
  try {
    snapshot = readSnapshot(json);
  } catch (error) {
    expect(error).toBeInstanceOf(Unreadable);
    return false;
  }
  const topics = topicsOf(snapshot);
  for (const { id, at, source, target } of snapshot.timeline) {
    expect(topics.message_text?.({ board: "snapshot", source, target, id })).toBeTypeOf("string");
    expect(snapshot.board.cards[source]?.title).toBeTypeOf("string");
    expect(new Date(at).toJSON()).not.toBeNull();
  }
  for (const { cards } of find(findables(snapshot), "o"))
    expect(snapshot.board.cards[cards[0]]?.id).toBe(cards[0]);
  return true;
}

test("a whole snapshot reads back as it was, and another version is refused by its number", () => {
  expect(readSnapshot(WHOLE)).toEqual(SAMPLE);
  expect(() => readSnapshot(JSON.stringify({ ...SAMPLE, version: 7 }))).toThrow("has version 7");
  expect(() => readSnapshot(WHOLE.replace('"x":0', '"x":"0"'))).toThrow("damaged at board.cards.a.x");
});

test("no cut, and no wrong value in any place, gets past the check and breaks the viewer", () => {
  for (let end = 0; end < WHOLE.length; end++) expect(opens(WHOLE.slice(0, end))).toBe(false);

  const wrong = [
    undefined,
    null,
    true,
    -1,
    0.5,
    9e15,
    1e300,
    "",
    "b",
    "__proto__",
    "constructor",
    [],
    [null],
    {},
  ];
  let places = 0;
  JSON.stringify(SAMPLE, (_key, value) => {
    places++;
    return value;
  });
  const outcomes = Array.from({ length: places }).flatMap((_, place) =>
    wrong.map((other) => {
      let seen = 0;
      return opens(JSON.stringify(SAMPLE, (_key, value) => (seen++ === place ? other : value)) ?? "");
    }),
  );
  expect(outcomes.filter(Boolean).length).toBeGreaterThan(50);
  expect(outcomes.filter((opened) => !opened).length).toBeGreaterThan(1000);
});

test("random edits of its characters are refused or harmless", () => {
  let seed = 1;
  const below = (limit: number) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  const outcomes = Array.from({ length: 3000 }, () => {
    const [at, from] = [below(WHOLE.length), below(WHOLE.length)];
    return opens(WHOLE.slice(0, at) + WHOLE.slice(from, from + below(4)) + WHOLE.slice(at + below(4)));
  });
  expect(new Set(outcomes)).toEqual(new Set([true, false]));
});

test("search takes words as text, in any case and order", () => {
  const found = find(findables(SAMPLE), " (OPEN  café ");
  expect(found.map(({ anchor, label, excerpt }) => [anchor, label, excerpt[1]])).toEqual([
    ["e2", "a → b", "(open"],
  ]);
  expect(find(findables(SAMPLE), " ")).toEqual([]);
});
