/** A small Markdown: bold, italic, code, fences and line breaks. HTML in it stays text. */
import { asText, h } from "./dom";

const FENCE = /```(?:[\w+#.-]*[ \t]*\n)?([\s\S]*?)(?:\n?```\n?|$)/;
const SPAN =
  /`(?<code>[^`\n]+)`|\*\*(?<strong>(?:[^*\n]|\*[^*\n]+\*)+)\*\*|(?<![\w*])\*(?<star>[^*\s](?:[^*\n]*[^*\s])?)\*|(?<!\w)_(?<under>[^_\n]+)_(?!\w)|\n/g;

function spans(text: string): DocumentFragment {
  const fragment = new DocumentFragment();
  let position = 0;
  for (const match of text.matchAll(SPAN)) {
    const { code, strong, star, under } = match.groups ?? {};
    const emphasis = star ?? under;
    if (match.index > position) fragment.append(text.slice(position, match.index));
    if (code) fragment.append(h("code", "lets-code", {}, code));
    else if (strong) fragment.append(h("strong", "", {}, spans(strong)));
    else if (emphasis) fragment.append(h("em", "", {}, spans(emphasis)));
    else fragment.append(h("br"));
    position = match.index + match[0].length;
  }
  if (position < text.length) fragment.append(text.slice(position));
  return fragment;
}

export function codeBlock(code: string): HTMLElement {
  return h("pre", "lets-pre", { tabIndex: 0 }, h("code", "", {}, code));
}

/** Renders text. A fence that is not closed yet, as in a stream, runs to the end. */
export function md(text: unknown): DocumentFragment {
  const fragment = new DocumentFragment();
  const parts = asText(text).replaceAll("\r\n", "\n").split(FENCE);
  for (const [index, part] of parts.entries()) {
    const beforeFence = index < parts.length - 1;
    fragment.append(index % 2 ? codeBlock(part) : spans(beforeFence ? part.replace(/\n$/, "") : part));
  }
  return fragment;
}
