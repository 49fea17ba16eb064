/** The companion's figure: a speech balloon with a visor, and a lamp that is lit while Claude listens. */
import { h, svg } from "../dom";

const BALLOON =
  "M22 14h12a16 16 0 0 1 16 16v2a16 16 0 0 1-16 16H21l-9 5q-3 1.5-2.5-2l1-7A16 16 0 0 1 6 32v-2a16 16 0 0 1 16-16z";

const path = (part: string, d: string) => svg("path", { class: `lets-s-${part}`, d });
const circle = (part: string, cx: number, cy: number, r: number) =>
  svg("circle", { class: `lets-s-${part}`, cx, cy, r });

function eye(x: number, side: string): Element {
  return svg(
    "g",
    { class: `lets-s-eye lets-s-${side}` },
    svg("rect", { class: "lets-s-open", x: x - 2.25, y: 26, width: 4.5, height: 7, rx: 2.25 }),
    path("glad", `M${x - 3} 31q3-5 6 0`),
    path("shut", `M${x - 3} 30q3 3 6 0`),
    path("cross", `M${x - 2.5} 27l5 5m0-5l-5 5`),
  );
}

/** Draws the figure. The stylesheet picks its face from `data-mood` and `data-react` on an ancestor. */
export function createSprite(): HTMLElement {
  const face = svg(
    "g",
    { class: "lets-s-face" },
    eye(21.75, "left"),
    eye(34.25, "right"),
    path("smile", "M25.5 36q2.5 2 5 0"),
    path("flat", "M26 36.5h4"),
    path("grin", "M24.5 34.5h7a3.5 3.5 0 0 1-7 0z"),
    circle("gasp", 28, 37, 2),
    circle("cheek", 17, 35.5, 2),
    circle("cheek", 39, 35.5, 2),
  );
  const figure = svg(
    "svg",
    { viewBox: "0 0 56 56", "aria-hidden": "true" },
    svg("g", { class: "lets-s-antenna" }, path("stalk", "M28 15q-1-6 5-8"), circle("lamp", 35, 6, 3.5)),
    path("body", BALLOON),
    path("shine", "M14 20.5q3-3 8-3.3"),
    svg("rect", { class: "lets-s-visor", x: 12, y: 21, width: 32, height: 21, rx: 10.5 }),
    face,
    path("cap", "M12 19Q20 0 38 3q9 2 13 12-5-4-9-4l3 8q-16-6-33 0z"),
    path("zzz", "M45 6h5l-5 6h5"),
    path(
      "stars",
      "M5 6l1.5 3.5L10 11l-3.5 1.5L5 16l-1.5-3.5L0 11l3.5-1.5zM52 42l1 3 3 1-3 1-1 3-1-3-3-1 3-1z",
    ),
  );
  return h("span", "lets-sprite", {}, figure);
}
