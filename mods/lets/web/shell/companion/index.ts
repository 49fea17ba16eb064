/** The companion: Claude's figure in the window. The protocol calls it the entity. */
import type { Fields } from "../../client";
import type { Point } from "../dom";
import { asNumber, asText, clamp, drag, guarded, h, isTextField, listeners, pointOf, timer } from "../dom";
import { md } from "../markdown";
import type { Stage } from "../stage";
import { createExpression } from "./expression";
import { createMenu, type Source, type Suggestion } from "./menu";
import { createMotion } from "./motion";
import { createProfile } from "./profile";
import { watchSecrets } from "./secrets";
import { createSprite } from "./sprite";

const BUBBLE_MS = 6000;
const DRAG_PX = 6;
const TRAITS = { speed: 0.6, distance: 0.45, chatty: 0.4, playful: 0.7, formality: 0.15, curiosity: 0.6 };

export interface Occasion extends Point {
  reason: "summon" | "click" | "hotkey" | "api";
  target?: EventTarget | null;
}
interface Persona {
  name?: string;
  tagline?: string;
  traits?: Partial<typeof TRAITS>;
  color?: string;
  mood?: string;
}
interface Speech {
  text?: unknown;
  mood?: string;
  ttl?: number;
}
export type Destination = string | Element | (Partial<Point> & { to?: string });

export interface CompanionOptions {
  entity?: Persona & { visible?: boolean };
  context?(occasion: Occasion): Fields | null | undefined;
  quickSuggestions?(context: Occasion & Fields): Suggestion[];
}

export function createCompanion(
  stage: Stage,
  options: CompanionOptions,
  chat: { open(): void; setName(name: string): void },
) {
  const { lets, root, signal } = stage;
  const sprite = h("button", "lets-entity", { type: "button", "aria-haspopup": "menu" }, createSprite());
  const bubble = h("div", "lets-bubble", { role: "status", hidden: true });
  const anchor = h("div", "lets-anchor", { hidden: true });
  const layer = root.appendChild(h("div", "lets-entity-layer", {}, anchor));
  const traits = { ...TRAITS };
  const picks = listeners<{ id: string; label: string; source: Source }>();
  const speaking = timer(signal);
  const profile = createProfile(stage);
  const menu = createMenu(stage, sprite, { pick, chat: chat.open, dismiss });
  const expression = createExpression(stage, layer, () => new Date().getHours() < 5 && found("nightcap"));
  const isFree = () => !anchor.hidden && !held && !menu.isOpen();
  const motion = createMotion(stage, { anchor, traits: () => traits, isFree });
  let name = "Doto";
  let held = false;
  let dragged = false;
  let menuContext: unknown;
  anchor.append(sprite, h("div", "lets-speech", {}, bubble, menu.element));

  const centre = () => ({ x: innerWidth / 2, y: innerHeight / 2 });
  const cursor = () => motion.pointer() ?? centre();
  const contextOf = (occasion: Occasion) => guarded(() => options.context?.(occasion)) ?? undefined;

  /** Context that is not JSON is left out, so that the event itself still goes. */
  function report(type: string, { x, y }: Point, context: Fields | undefined): void {
    const plain = context && guarded(() => JSON.parse(JSON.stringify(context)));
    void lets.emitNow(type, { x: Math.round(x), y: Math.round(y), context: plain });
  }

  function show(at?: Point): void {
    const pointer = motion.pointer();
    if (at && Number.isFinite(at.x + at.y)) motion.jump(at);
    else if (anchor.hidden && pointer) motion.jump(motion.beside(pointer));
    anchor.hidden = false;
    motion.makeWay();
  }

  function hide(): void {
    menu.close();
    hush();
    anchor.hidden = true;
  }

  function dismiss(): void {
    hide();
    profile.count("dismisses");
    void lets.emitNow("entity.dismiss");
  }

  function summon(occasion: Occasion, context: Fields | undefined): void {
    show(motion.beside(occasion));
    profile.count("summons");
    report("entity.summon", occasion, context);
    if (occasion.reason === "hotkey") sprite.focus();
  }

  function toggle(reason: Occasion["reason"]): void {
    const occasion = { reason, ...cursor() };
    if (anchor.hidden) summon(occasion, contextOf(occasion));
    else dismiss();
  }

  function say(speech: string | Speech, extra?: Speech): void {
    const { text, mood, ttl } = typeof speech === "object" ? { ...speech } : { ...extra, text: speech };
    if (!asText(text)) return;
    show();
    bubble.replaceChildren(md(text));
    bubble.hidden = false;
    expression.pass(mood);
    const ms = asNumber(ttl, BUBBLE_MS);
    if (ms > 0) speaking.start(ms, hush);
    else speaking.stop();
  }

  /** Ends the bubble. False if there was none. */
  function hush(): boolean {
    const wasSpeaking = !bubble.hidden;
    bubble.hidden = true;
    expression.pass();
    return wasSpeaking;
  }

  function openMenu(occasion: Occasion, context: Fields | undefined): void {
    const merged = { ...occasion, context, ...context };
    menuContext = merged;
    menu.open(guarded(() => options.quickSuggestions?.(merged)));
  }

  function suggest(items: unknown, replace = false): void {
    menu.suggest(items, replace);
    if (menu.isOpen() || !Array.isArray(items) || !items.length) return;
    show();
    const occasion: Occasion = { reason: "api", ...motion.position() };
    openMenu(occasion, contextOf(occasion));
  }

  function pick(item: Suggestion, source: Source): void {
    const { id, label } = item;
    profile.count("picks");
    void lets.emitNow("entity.pick", { id, label });
    guarded(() => item.run?.(item, menuContext));
    picks.call({ id, label, source });
    expression.react("nod");
  }

  function locate(destination: Destination): Point | undefined {
    if (destination instanceof Element) {
      const box = destination.getBoundingClientRect();
      const x = box.right + 72 < innerWidth ? box.right + 36 : box.left - 36;
      return { x, y: box.top + Math.min(box.height / 2, 28) };
    }
    if (destination === "cursor") return motion.beside(cursor());
    if (destination === "center") return centre();
    if (typeof destination === "string") {
      const element = guarded(() => document.querySelector(destination));
      return element ? locate(element) : undefined;
    }
    if (destination?.to) return locate(destination.to);
    const point = { x: asNumber(destination?.x, Number.NaN), y: asNumber(destination?.y, Number.NaN) };
    return Number.isNaN(point.x + point.y) ? undefined : point;
  }

  /** False if there is no such place. */
  function move(destination: Destination): boolean {
    const point = locate(destination);
    if (!point) return false;
    show();
    motion.visit(point);
    return true;
  }

  function persona(next: Persona = {}): void {
    name = asText(next.name).trim() || name;
    sprite.ariaLabel = name;
    chat.setName(name);
    for (const trait of Object.keys(traits) as (keyof typeof traits)[]) {
      traits[trait] = clamp(asNumber(next.traits?.[trait], traits[trait]), 0, 1);
    }
    if (next.color && CSS.supports("color", next.color)) root.style.setProperty("--lets-entity", next.color);
    if (next.mood) expression.mood(next.mood);
  }

  function found(secret: string): void {
    if (anchor.hidden) return;
    menu.close();
    expression.react(secret, { force: true });
    if (profile.secrets.has(secret)) return;
    profile.secrets.add(secret);
    lets.emit("entity.secret", { name: secret });
  }

  sprite.onclick = (event) => {
    const repeated = event.detail > 1;
    if (repeated || (dragged && event.detail > 0)) return;
    const occasion: Occasion = { reason: "click", ...motion.position(), target: event.target };
    const context = contextOf(occasion);
    report("entity.click", occasion, context);
    openMenu(occasion, context);
    menu.focus();
  };
  sprite.onpointerdown = (event) => {
    if (event.button !== 0) return;
    const start = motion.position();
    held = true;
    dragged = false;
    const carry = ({ x, y }: Point) => {
      if (!dragged && Math.hypot(x, y) < DRAG_PX) return;
      if (!dragged) found("wheee");
      dragged = true;
      motion.jump({ x: start.x + x, y: start.y + y });
    };
    drag(event, carry, () => {
      held = false;
    });
  };
  function onRightClick(event: MouseEvent): void {
    const inCard = event.target instanceof Element && event.target.closest(".lets-chat, .lets-card[data-id]");
    if (inCard || isTextField(event.target)) return;
    const occasion: Occasion = { reason: "summon", ...pointOf(event), target: event.target };
    const context = contextOf(occasion);
    if (context?.handled) return;
    event.preventDefault();
    if (anchor.hidden) summon(occasion, context);
    else dismiss();
  }

  document.addEventListener("contextmenu", onRightClick, { signal });
  watchSecrets(stage, { sprite, name: () => name, position: motion.position, found });
  persona(options.entity);
  if (options.entity?.visible) show();

  const api = {
    show,
    hide,
    toggle: () => toggle("api"),
    say,
    mood: expression.mood,
    react: expression.react,
    suggest,
    move,
    persona,
    onPick: picks.on,
    profile: profile.read,
    el: sprite,
    get state() {
      const mood = layer.dataset.mood;
      return { visible: !anchor.hidden, ...motion.position(), mood, name, traits: { ...traits } };
    },
  };
  return { api, toggle, hush, closeMenu: menu.close, makeWay: motion.makeWay };
}
