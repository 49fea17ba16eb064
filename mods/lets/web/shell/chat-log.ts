/** The chat's messages, including those that arrive in chunks. */
import { asText, h } from "./dom";
import { md } from "./markdown";

const SILENCE_MS = 30_000;
const MAX_MESSAGES = 500;

interface Stream {
  element: HTMLElement;
  chunks: Map<number, string>;
  last: number;
  done: boolean;
  expiry?: ReturnType<typeof setTimeout>;
}

function speaker(role: string): string {
  if (["you", "user", "human", "me"].includes(role)) return "you";
  return role === "system" ? "system" : "companion";
}

export function createChatLog(onReply: () => void) {
  const dots = h(
    "span",
    "lets-dots",
    { role: "img", "aria-label": "Claude is typing" },
    h("i"),
    h("i"),
    h("i"),
  );
  const typing = h("div", "lets-typing", { hidden: true }, dots);
  const messages = h("div", "lets-messages");
  const element = h("div", "lets-chat-log", { role: "log", tabIndex: 0 }, h("div", "", {}, messages, typing));
  const streams = new Map<string, Stream>();

  function append(role: string, text: unknown): HTMLElement {
    const who = speaker(role);
    const message = messages.appendChild(h("div", "lets-msg", { "data-role": who }, md(text)));
    if (messages.childElementCount > MAX_MESSAGES) messages.firstElementChild?.remove();
    if (who === "you") element.scrollTop = 0; // The log is a reversed column: 0 is its end.
    if (who === "companion") {
      typing.hidden = true;
      onReply();
    }
    return message;
  }

  /** Adds a chunk to message `id`. One that was overtaken by the last chunk still finds its place. */
  function stream(id: string, chunk: unknown, done = false, seq?: number): HTMLElement {
    const known = streams.get(id);
    clearTimeout(known?.expiry);
    const straggler = known && seq !== undefined && seq < known.last && !known.chunks.has(seq);
    const current: Stream =
      known && (!known.done || straggler)
        ? known
        : { element: append("companion", ""), chunks: new Map(), last: -1, done: false };
    streams.set(id, current);
    const position = seq ?? current.last + 1;
    current.chunks.set(position, asText(chunk));
    current.last = Math.max(current.last, position);
    current.done ||= done;
    const ordered = [...current.chunks].sort(([a], [b]) => a - b);
    current.element.replaceChildren(md(ordered.map(([, text]) => text).join("")));
    current.element.toggleAttribute("data-streaming", !current.done);
    current.expiry = setTimeout(() => {
      current.element.removeAttribute("data-streaming");
      streams.delete(id);
    }, SILENCE_MS);
    return current.element;
  }

  function setTyping(on: unknown = true): void {
    typing.hidden = !on;
  }

  return { element, append, stream, typing: setTyping };
}
