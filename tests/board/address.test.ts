import { expect, test } from "vitest";
import { formatRoute, parseRoute, type Route } from "../../webapp/js/shell/route";
import { matchesShortcut } from "../../webapp/js/shell/shortcut";

test("a route comes back from its fragment unchanged", () => {
  const route: Route = {
    board: "b1",
    folder: "/home/zoë/a b+c&d#e%20",
    card: null,
    pair: ["x", "y"],
    tab: "about",
    panel: "activity",
    list: true,
    viewport: { x: -12, y: 40, zoom: 0.75 },
  };
  expect(parseRoute(formatRoute(route))).toEqual(route);
});

test.each(["", "1_2", "a_b_c", "0_0_0", "0_0_-1", "Infinity_0_1"])("the viewport %j is ignored", (at) => {
  expect(parseRoute(`#board=b&at=${at}`)).toMatchObject({ board: "b", viewport: null });
});

test.each([
  ["Mod+Z", { key: "z", ctrlKey: true }, true],
  ["Mod+Z", { key: "z", metaKey: true }, true],
  ["Mod+Z", { key: "Z", ctrlKey: true, shiftKey: true }, false],
  ["Mod+Shift+Z", { key: "Z", ctrlKey: true, shiftKey: true }, true],
  ["C", { key: "C" }, true],
  ["C", { key: "c", ctrlKey: true }, false],
  ["F", { key: "f", altKey: true }, false],
  ["?", { key: "?", shiftKey: true }, true],
  ["+", { key: "+" }, true],
  ["+", { key: "+", ctrlKey: true }, false],
])("%s with %o is %s", (shortcut, press, expected) => {
  const none = { ctrlKey: false, metaKey: false, altKey: false, shiftKey: false };
  expect(matchesShortcut(shortcut, { ...none, ...press })).toBe(expected);
});
