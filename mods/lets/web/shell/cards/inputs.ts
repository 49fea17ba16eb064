/** The cards that ask something: options, slider, toggle, form and image-drop. */
import type { Fields } from "../../client";
import { asChoices, asNumber, asText, button, choiceLabel, h } from "../dom";
import { chooseFiles, onDroppedFiles, onPastedFiles } from "../media";
import type { Factory } from "./types";

const SLIDER_DEBOUNCE_MS = 150;

const submitLabel = (props: Fields) => (typeof props.submit === "string" && props.submit) || "Send";

export const options: Factory = ({ props, emit }) => {
  const items = asChoices(props.items);
  const chosen = new Set([props.value].flat());
  const buttons = items.map((item) => button("lets-option", () => choose(item.id), choiceLabel(item)));
  function mark(): void {
    for (const [index, item] of items.entries()) {
      buttons[index]?.setAttribute("aria-pressed", String(chosen.has(item.id)));
    }
  }
  const chosenIds = () => items.map((item) => item.id).filter((id) => chosen.has(id));
  function choose(id: string): void {
    if (!props.multi) chosen.clear();
    if (!chosen.delete(id)) chosen.add(id);
    props.value = props.multi ? chosenIds() : id;
    mark();
    if (!props.multi) emit("pick", id);
  }
  mark();
  const list = h(
    "div",
    "lets-stack lets-options",
    { "data-multi": String(Boolean(props.multi)) },
    ...buttons,
  );
  if (props.multi) {
    list.append(button("lets-btn lets-btn-primary", () => emit("pick", chosenIds()), submitLabel(props)));
  }
  return list;
};

export const slider: Factory = ({ props, emit }) => {
  const label = h("span");
  const shown = h("span", "lets-dim");
  const input = h("input", "lets-range", { type: "range" });
  let debounce: ReturnType<typeof setTimeout> | undefined;
  function update(next: Fields, patch: Fields): void {
    input.min = String(asNumber(next.min, 0));
    input.max = String(asNumber(next.max, 100));
    input.step = String(asNumber(next.step, 1));
    if ("value" in patch) input.value = asText(next.value ?? input.min);
    input.ariaLabel = asText(next.label ?? next.title ?? "Value");
    label.textContent = asText(next.label);
    shown.textContent = input.value;
  }
  input.oninput = () => {
    shown.textContent = input.value;
    props.value = input.valueAsNumber;
    clearTimeout(debounce);
    debounce = setTimeout(() => emit("change", input.valueAsNumber), SLIDER_DEBOUNCE_MS);
  };
  update(props, { value: props.value });
  const el = h("div", "lets-stack", {}, h("div", "lets-spread", {}, label, shown), input);
  return { el, update, destroy: () => clearTimeout(debounce) };
};

export const toggle: Factory = ({ props, emit }) => {
  const input = h("input", "lets-switch", { type: "checkbox", checked: Boolean(props.value) });
  input.onchange = () => {
    props.value = input.checked;
    emit("change", input.checked);
  };
  return h("label", "lets-spread", {}, h("span", "", {}, asText(props.label ?? props.title ?? "On")), input);
};

function formControl(field: Fields): HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement {
  const value = asText(field.value);
  const placeholder = asText(field.placeholder);
  if (field.type === "textarea") return h("textarea", "", { rows: 3, value, placeholder });
  if (field.type === "number") return h("input", "", { type: "number", step: "any", value, placeholder });
  if (field.type !== "select") return h("input", "", { type: "text", value, placeholder });
  const entries = asChoices(field.options).map(({ id, label }) =>
    h("option", "", { value: id, selected: asText(id) === value }, label),
  );
  return h("select", "", {}, ...entries);
}

export const form: Factory = ({ props, emit }) => {
  const fields = h("div", "lets-stack");
  const submit = h("button", "lets-btn lets-btn-primary", { type: "submit" });
  const controls = new Map<string, ReturnType<typeof formControl>>();
  function update(next: Fields, patch: Fields): void {
    submit.textContent = submitLabel(next);
    if (!Array.isArray(patch.fields)) return; // What the person has typed stays.
    controls.clear();
    fields.replaceChildren();
    for (const field of patch.fields as Fields[]) {
      const control = formControl(field);
      control.name = asText(field.id);
      controls.set(control.name, control);
      fields.append(
        h("label", "lets-field", {}, h("span", "", {}, asText(field.label ?? field.id)), control),
      );
    }
  }
  const el = h("form", "lets-stack", {}, fields, submit);
  el.addEventListener("submit", (event) => {
    event.preventDefault();
    const values = [...controls].map(([id, { type, value }]) => {
      if (type !== "number") return [id, value];
      return [id, value === "" ? null : Number(value)];
    });
    emit("submit", Object.fromEntries(values));
  });
  update(props, props);
  return { el, update };
};

export const imageDrop: Factory = ({ props, emit, upload, shell }) => {
  const thumbs = h("div", "lets-row");
  const zone = button("lets-drop", async () =>
    add(await chooseFiles("image/*", props.multiple !== false), "file"),
  );
  async function add(files: File[], source: string): Promise<void> {
    const images = files.filter((file) => file.type.startsWith("image/"));
    if (images.length < files.length) shell.toast("Only images can go here.", "warn");
    for (const image of props.multiple === false ? images.slice(0, 1) : images) {
      const media = await upload(image, source);
      if (!media) continue;
      if (props.multiple === false) thumbs.replaceChildren();
      thumbs.append(h("img", "lets-thumb", { src: media.url, alt: image.name }));
      emit("added", media.path);
    }
  }
  const update = () => zone.replaceChildren(asText(props.hint) || "Drop, paste or choose an image");
  onDroppedFiles(zone, (files) => add(files, "drop"));
  onPastedFiles(zone, (files) => add(files, "paste"));
  update();
  return { el: h("div", "lets-stack", {}, zone, thumbs), update };
};
