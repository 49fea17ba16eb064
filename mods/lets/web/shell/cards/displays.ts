/** The cards that show something: note, progress, code, and the fallback for unknown types. */
import type { Fields } from "../../client";
import { asNumber, asText, button, clamp, h } from "../dom";
import { codeBlock, md } from "../markdown";
import type { Factory } from "./types";

export const note: Factory = ({ props }) =>
  h("div", "lets-note", { "data-tone": asText(props.tone) }, md(props.text));

export const progress: Factory = ({ props }) => {
  const label = h("span");
  const percent = h("span", "lets-dim");
  const fill = h("div", "lets-bar-fill");
  const bar = h("div", "lets-bar", { role: "progressbar" }, fill);
  function update(next: Fields): void {
    const value = Math.round(clamp(asNumber(next.value, Number.NaN), 0, 1) * 100);
    const known = !Number.isNaN(value);
    label.textContent = asText(next.label);
    percent.textContent = known ? `${value}%` : "";
    fill.style.width = percent.textContent;
    bar.ariaLabel = asText(next.label ?? next.title ?? "Progress");
    bar.ariaValueNow = known ? String(value) : null;
    bar.toggleAttribute("data-indeterminate", !known);
  }
  update(props);
  return { el: h("div", "lets-stack", {}, h("div", "lets-spread", {}, label, percent), bar), update };
};

export const code: Factory = ({ props, emit, shell }) => {
  const text = asText(props.code);
  async function copy(): Promise<void> {
    emit("copy");
    try {
      await navigator.clipboard.writeText(text);
      shell.toast("Copied", "ok", 1500);
    } catch {
      shell.toast("The browser would not copy. Select the code and press Ctrl+C.", "warn");
    }
  }
  const language = h("span", "lets-dim", {}, asText(props.lang));
  const footer = h("div", "lets-spread", {}, language, button("lets-btn lets-btn-sm", copy, "Copy"));
  return h("div", "lets-stack", {}, codeBlock(text), footer);
};

export const unknown: Factory = ({ props }) => codeBlock(JSON.stringify(props, null, 2));
