/** The goodbye before a window closes itself, which the person can cancel. */
import type { Fields } from "../client";
import { createSprite } from "./companion/sprite";
import { asNumber, asText, button, clamp, h, timer } from "./dom";
import type { Stage } from "./stage";

export function createFarewell({ lets, root, signal }: Stage) {
  const closing = timer(signal);
  let overlay: HTMLElement | undefined;

  function show(data: Fields): void {
    const reason = asText(data.reason) || "claude";
    const ms = clamp(asNumber(data.ms, 1400), 300, 8000);
    const text = asText(data.text) || (reason === "handoff" ? "Sent to Claude." : "See you in the chat.");
    const keep = button("lets-btn", stay, "Keep working");
    const note = h("p", "lets-dim", {}, "This window is closing.");
    const countdown = h("div", "lets-bar-fill");
    countdown.style.animationDuration = `${ms}ms`;
    const bar = h("div", "lets-bar", {}, countdown);
    const face = h("div", "", { "data-mood": "happy" }, createSprite());
    const card = h("div", "lets-farewell-card", {}, face, h("p", "", {}, text), note, bar, keep);
    overlay?.remove();
    overlay = root.appendChild(h("div", "lets-farewell", { role: "alertdialog", "aria-label": text }, card));
    root.dataset.closing = "true";
    keep.focus();
    void lets.emitNow("session.closing", { reason });
    closing.start(ms, () => {
      window.close();
      // Browsers refuse that in a tab with a history, so the page may still be here.
      note.textContent = "You can close this tab.";
      bar.remove();
    });
  }

  /** Cancels the farewell. False if none was showing. */
  function stay(): boolean {
    if (!overlay) return false;
    closing.stop();
    overlay.remove();
    overlay = undefined;
    delete root.dataset.closing;
    void lets.emitNow("session.stay");
    return true;
  }

  return { show, stay };
}
