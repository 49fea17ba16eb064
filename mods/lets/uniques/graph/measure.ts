/** The size that a node's words need. It is worked out before drawing, so that layout never waits for the DOM. */
import type { GraphNode, NodeKind } from "./model";

/** These mirror the type sizes and paddings in view/nodes.css. */
const LABEL = { font: "560 14px", line: 19 };
const TEXT = { font: "400 12px", line: 17 };
const PADDING: Partial<Record<NodeKind, [number, number]>> = {
  idea: [40, 24],
  decision: [56, 28],
  data: [32, 36],
};
const MAX_WIDTH = 210;
const MAX_LINES = 14;

const ruler = document.createElement("canvas").getContext("2d") as CanvasRenderingContext2D;
const family = getComputedStyle(document.body).fontFamily;

function measure(text: string, type: typeof LABEL) {
  ruler.font = `${type.font} ${family}`;
  let lines = 0;
  let widest = 0;
  for (const paragraph of text ? text.slice(0, 2000).split("\n") : []) {
    let used = 0;
    lines += 1;
    for (const word of paragraph.split(/(?<= )/)) {
      const width = ruler.measureText(word).width;
      const wraps = used > 0 && used + width > MAX_WIDTH;
      lines += Number(wraps) + Math.floor(width / MAX_WIDTH);
      used = (wraps ? 0 : used) + (width % MAX_WIDTH);
      widest = Math.max(widest, width < MAX_WIDTH ? used : MAX_WIDTH);
    }
  }
  return { w: widest, h: Math.min(lines, MAX_LINES) * type.line };
}

export function fitSize({ kind, label, text }: GraphNode): { w: number; h: number } {
  if (kind === "group") return { w: 360, h: 240 };
  if (kind === "image") return { w: 240, h: 180 };
  const [across, down] = PADDING[kind] ?? [32, 24];
  const heading = measure(label || " ", LABEL);
  const detail = measure(text ?? "", TEXT);
  const even = (size: number) => 2 * Math.ceil(size / 2);
  return {
    w: even(Math.max(heading.w, detail.w, 56) + across + 4),
    h: even(heading.h + detail.h + (text ? 2 : 0) + down),
  };
}
