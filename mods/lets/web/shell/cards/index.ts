/** Cards: components that Claude or the unique puts in one of four slots. */
import type { Fields } from "../../client";
import { mintId } from "../../client/protocol";
import type { Point } from "../dom";
import { asNumber, asText, clamp, drag, guarded, h, iconButton, listeners } from "../dom";
import type { ShellApi } from "../index";
import type { Stage } from "../stage";
import { code, note, progress, unknown } from "./displays";
import { form, imageDrop, options, slider, toggle } from "./inputs";
import type { Body, Card, CardSpec, Factory } from "./types";

const BUILT_IN = { note, options, slider, toggle, form, "image-drop": imageDrop, progress, code };
const CASCADE_PX = 28;

/** Moves a floating card, keeping it inside the window. */
function placeFloating(card: HTMLElement, { x, y }: Point): void {
  card.style.left = `${clamp(x, 0, innerWidth - card.offsetWidth)}px`;
  card.style.top = `${clamp(y, 0, innerHeight - card.offsetHeight)}px`;
}

function makeDraggable(card: HTMLElement, handle: HTMLElement): void {
  handle.onpointerdown = (event) => {
    if (event.button !== 0 || (event.target as Element).closest("button")) return;
    const { offsetLeft, offsetTop } = card;
    drag(event, ({ x, y }) => placeFloating(card, { x: offsetLeft + x, y: offsetTop + y }));
  };
}

export function createCards({ lets, root, side, signal }: Stage, getShell: () => ShellApi) {
  const panel = root.appendChild(h("div", "lets-panel"));
  const dock = side.appendChild(h("div", "lets-dock"));
  const floats = root.appendChild(h("div", "lets-floats"));
  const factories = new Map<string, Factory>(Object.entries(BUILT_IN));
  const cards = new Map<string, { card: Card; destroy(): void }>();
  const actions = listeners<{ id: string; action: string; value?: unknown }>();
  const inline = listeners<Card>();

  function slotFor(wanted: string | undefined): string {
    if (wanted === "inline") return inline.any() ? "inline" : "float";
    return wanted === "float" || wanted === "panel" ? wanted : "dock";
  }

  function place(card: Card, head: HTMLElement): void {
    if (card.slot === "inline") inline.call(card);
    else if (card.slot === "float") {
      const offset = floats.childElementCount * CASCADE_PX;
      floats.append(card.el);
      const x = asNumber(card.at?.x, (innerWidth - card.el.offsetWidth) / 2 + offset);
      placeFloating(card.el, { x, y: asNumber(card.at?.y, innerHeight / 4 + offset) });
      makeDraggable(card.el, head);
    } else {
      (card.slot === "panel" ? panel : dock).append(card.el);
      card.el.parentElement?.scrollTo({ top: card.el.offsetTop });
    }
  }

  function create(spec: CardSpec): Card {
    const id = asText(spec.id) || mintId("card");
    const type = asText(spec.type);
    const slot = slotFor(spec.slot);
    const props = { ...spec.props };
    const shell = getShell();

    function emit(action: string, value?: unknown): void {
      const event = value === undefined ? { id, action } : { id, action, value };
      void lets.emitNow("component.action", event);
      actions.call(event);
    }
    function drawBody(): Body {
      const upload = (blob: Blob, source?: string) => shell.media.upload(blob, source, id);
      const drawn = (factories.get(type) ?? unknown)({ id, type, props, shell, emit, upload });
      return drawn instanceof Node ? { el: drawn } : drawn;
    }
    function close(): void {
      emit("close");
      card.remove();
    }

    let body = drawBody();
    const destroy = () => guarded(() => body.destroy?.());
    const title = h("span", "lets-card-title", {}, asText(props.title));
    const head = h("div", "lets-card-head", {}, title, iconButton("close", "Close", close));
    const content = h("div", "lets-card-body", {}, body.el as HTMLElement);
    const el = h("div", "lets-card", { "data-id": id, "data-type": type, "data-slot": slot }, head, content);
    const card: Card = {
      id,
      type,
      slot,
      at: spec.at,
      el,
      props,
      update(patch) {
        Object.assign(props, patch);
        title.textContent = asText(props.title);
        if (body.update) body.update(props, patch ?? {});
        else {
          destroy();
          body = drawBody();
          content.replaceChildren(body.el);
        }
        return card;
      },
      remove: () => cards.get(id)?.card === card && remove(id),
    };
    remove(id);
    cards.set(id, { card, destroy });
    place(card, head);
    return card;
  }

  function remove(id: string): boolean {
    const entry = cards.get(asText(id));
    entry?.destroy();
    entry?.card.el.remove();
    return cards.delete(asText(id));
  }

  const get = (id: string) => cards.get(asText(id))?.card ?? null;

  function update(id: string, props: Fields): Card {
    const card = get(id);
    if (!card) throw new Error(`unknown component: ${id}`);
    return card.update(props);
  }

  function keepFloatsInView(): void {
    for (const card of floats.children as Iterable<HTMLElement>) {
      placeFloating(card, { x: card.offsetLeft, y: card.offsetTop });
    }
  }

  addEventListener("resize", keepFloatsInView, { signal });
  signal.addEventListener("abort", () => [...cards.keys()].map(remove));
  const api = {
    create,
    update,
    remove,
    get,
    list: () => [...cards.values()].map((entry) => entry.card),
    onAction: actions.on,
    register: (type: string, factory: Factory) => void factories.set(type, factory),
  };
  return { api, onInline: inline.on };
}
