/** Short notices that go away by themselves. */
import { asNumber, asText, h } from "./dom";
import type { Stage } from "./stage";

const MAX_SHOWN = 4;
const DEFAULT_TTL_MS = 3500;
const ALIASES: Record<string, string> = { err: "error", danger: "error", success: "ok", warning: "warn" };

export type Toast = (text: unknown, level?: string, ttl?: number) => () => void;

export function createToasts({ root }: Stage): Toast {
  const stack = root.appendChild(h("div", "lets-toasts", { role: "status" }));
  return (text, level = "info", ttl = DEFAULT_TTL_MS) => {
    const dismiss = () => toast.remove();
    const toast = h("div", "lets-toast", { "data-level": ALIASES[level] ?? level }, asText(text));
    const ms = asNumber(ttl, DEFAULT_TTL_MS);
    // One that stays can be clicked away; one that leaves by itself lets clicks through.
    if (ms > 0) setTimeout(dismiss, ms);
    else toast.style.pointerEvents = "auto";
    toast.onclick = dismiss;
    stack.append(toast);
    if (stack.childElementCount > MAX_SHOWN) stack.firstElementChild?.remove();
    return dismiss;
  };
}
