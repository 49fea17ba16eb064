/** Small helpers shared by the parts of the shell. */

type Child = Node | string | false | null | undefined;
export type Point = { x: number; y: number };

/** Makes an element. Keys with a dash, and `role`, are attributes; the others are properties. */
export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = "",
  props: Partial<HTMLElementTagNameMap[Tag]> & Record<`${string}-${string}`, string> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  for (const [key, value] of Object.entries(props)) {
    if (key.includes("-") || key === "role") element.setAttribute(key, String(value));
    else Object.assign(element, { [key]: value });
  }
  element.append(...children.filter((child): child is Node | string => Boolean(child)));
  return element;
}

export function svg(tag: string, attributes: Record<string, string | number>, ...children: Element[]) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

const ICONS = {
  close: "M4 4l8 8M12 4l-8 8",
  send: "M8 13V3M3.5 7.5L8 3l4.5 4.5",
  plus: "M8 3v10M3 8h10",
  chat: "M4.5 3h7A2.5 2.5 0 0 1 14 5.5v3a2.5 2.5 0 0 1-2.5 2.5H7l-3 2.5V11a2.5 2.5 0 0 1-2-2.5v-3A2.5 2.5 0 0 1 4.5 3z",
};

export function icon(name: keyof typeof ICONS): Element {
  const attributes = { class: "lets-icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return svg("svg", attributes, svg("path", { d: ICONS[name] }));
}

export function button(className: string, onclick: (event: MouseEvent) => void, ...children: Child[]) {
  return h("button", className, { type: "button", onclick }, ...children);
}

export function iconButton(name: keyof typeof ICONS, label: string, onclick: () => void) {
  return h(
    "button",
    "lets-icon-btn",
    { type: "button", title: label, "aria-label": label, onclick },
    icon(name),
  );
}

/** Any value from a command, as text to show. */
export function asText(value: unknown): string {
  return typeof value === "object" && value !== null ? JSON.stringify(value) : String(value ?? "");
}

export function asNumber(value: unknown, fallback: number): number {
  const number = typeof value === "string" ? Number.parseFloat(value) : value;
  return typeof number === "number" && Number.isFinite(number) ? number : fallback;
}

export interface Choice {
  id: string;
  label: string;
  hint?: string;
}

/** A list of choices, where a bare string stands for both id and label. */
export function asChoices(items: unknown): Choice[] {
  return (Array.isArray(items) ? items : []).map((item) => {
    if (typeof item !== "object" || item === null) return { id: item, label: asText(item) };
    const id = item.id ?? item.value ?? item.label;
    return { ...item, id, label: asText(item.label ?? id), hint: asText(item.hint) };
  });
}

export function choiceLabel({ label, hint }: Choice): HTMLElement {
  return h("span", "lets-choice", {}, h("span", "", {}, label), hint && h("small", "lets-dim", {}, hint));
}

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(value, high));
export const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);
export const pointOf = (event: MouseEvent): Point => ({ x: event.clientX, y: event.clientY });

export function isTextField(target: EventTarget | null): boolean {
  const fields = "textarea, input:not([type=range], [type=checkbox], [type=radio], [type=button])";
  return target instanceof HTMLElement && (target.isContentEditable || target.matches(fields));
}

/** Runs a unique's callback, whose failure must not break the shell. */
export function guarded<Result>(callback: () => Result): Result | undefined {
  try {
    return callback();
  } catch (error) {
    console.warn("lets: a callback failed:", error);
    return undefined;
  }
}

/** A set of callbacks. `on` returns a function that removes the one it added. */
export function listeners<Value>() {
  const callbacks = new Set<(value: Value) => void>();
  return {
    on(callback: (value: Value) => void): () => void {
      callbacks.add(callback);
      return () => void callbacks.delete(callback);
    },
    call(value: Value): void {
      for (const callback of [...callbacks]) guarded(() => callback(value));
    },
    any: () => callbacks.size > 0,
  };
}

/** A restartable timeout that ends with the shell. */
export function timer(signal: AbortSignal) {
  let id: ReturnType<typeof setTimeout> | undefined;
  const stop = () => clearTimeout(id);
  signal.addEventListener("abort", stop);
  return {
    stop,
    start(ms: number, callback: () => void): void {
      stop();
      id = setTimeout(callback, ms);
    },
  };
}

/** Calls `move` with the offset while the pointer that went down in `start` is dragged, then `end`. */
export function drag(start: PointerEvent, move: (offset: Point) => void, end?: () => void): void {
  const handle = start.currentTarget as HTMLElement;
  const gesture = new AbortController();
  const { signal } = gesture;
  handle.setPointerCapture(start.pointerId);
  const onMove = (event: PointerEvent) => move({ x: event.x - start.x, y: event.y - start.y });
  const onEnd = () => {
    gesture.abort();
    end?.();
  };
  handle.addEventListener("pointermove", onMove, { signal });
  handle.addEventListener("lostpointercapture", onEnd, { signal });
}
