/** The companion's menu: the unique's own suggestions, then Claude's. */
import type { Choice } from "../dom";
import { asChoices, button, choiceLabel, h } from "../dom";
import type { Stage } from "../stage";

const MAX_ITEMS = 12;

export interface Suggestion extends Choice {
  run?(item: Suggestion, context: unknown): unknown;
}
export type Source = "local" | "remote";

interface MenuActions {
  pick(item: Suggestion, source: Source): void;
  chat(): void;
  dismiss(): void;
}

export function createMenu({ signal }: Stage, sprite: HTMLElement, actions: MenuActions) {
  const element = h("div", "lets-menu", { role: "menu", hidden: true, "aria-label": "Suggestions" });
  let local: Suggestion[] = [];
  let remote: Suggestion[] = [];

  function entry(choice: Choice, action: () => void): HTMLElement {
    const choose = () => {
      close();
      action();
    };
    return Object.assign(button("lets-menu-item", choose, choiceLabel(choice)), { role: "menuitem" });
  }

  function pickRemote(item: Suggestion): void {
    remote = remote.filter((other) => other !== item);
    draw();
    actions.pick(item, "remote");
  }

  function draw(): void {
    const hadFocus = element.contains(document.activeElement);
    const footer = [
      entry({ id: "chat", label: "Chat" }, actions.chat),
      entry({ id: "hide", label: "Hide" }, actions.dismiss),
    ];
    element.replaceChildren(
      ...local.map((item) => entry(item, () => actions.pick(item, "local"))),
      ...(remote.length ? [h("div", "lets-menu-title", {}, "From Claude")] : []),
      ...remote.map((item) => entry(item, () => pickRemote(item))),
      h("div", "lets-menu-foot", {}, ...footer),
    );
    sprite.toggleAttribute("data-suggestions", remote.length > 0);
    if (hadFocus) focus();
  }

  function focus(): void {
    element.querySelector("button")?.focus({ preventScroll: true });
  }

  function open(items: unknown): void {
    local = asChoices(items).slice(0, MAX_ITEMS);
    draw();
    element.hidden = false;
    sprite.ariaExpanded = "true";
  }

  /** False if it was closed already. */
  function close(): boolean {
    const wasOpen = !element.hidden;
    element.hidden = true;
    sprite.ariaExpanded = "false";
    return wasOpen;
  }

  function suggest(items: unknown, replace: boolean): void {
    const added = asChoices(items);
    const kept = replace ? [] : remote.filter((old) => !added.some((item) => item.id === old.id));
    remote = [...kept, ...added.slice(0, MAX_ITEMS)].slice(-MAX_ITEMS);
    draw();
  }

  element.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const entries = [...element.querySelectorAll("button")];
    entries.at((entries.indexOf(event.target as HTMLButtonElement) + step) % entries.length)?.focus();
  };
  const closeFromOutside = ({ target }: Event) => {
    if (!element.contains(target as Node) && !sprite.contains(target as Node)) close();
  };
  addEventListener("pointerdown", closeFromOutside, { signal, capture: true });

  return { element, open, close, focus, suggest, isOpen: () => !element.hidden };
}
