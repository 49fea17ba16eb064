/** /sdk/lets-shell.js: the overlay that all uniques share. */
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/cards.css";
import "./styles/shell.css";
import "./styles/chat.css";
import "./styles/companion.css";
import "./styles/sprite.css";
import type { Fields, Lets } from "../client";
import { createCards } from "./cards";
import { createChat } from "./chat";
import { type Commands, shellCommands } from "./commands";
import { type CompanionOptions, createCompanion } from "./companion";
import { asText, h, isTextField } from "./dom";
import { createFarewell } from "./farewell";
import { md } from "./markdown";
import { createMedia } from "./media";
import type { Stage } from "./stage";
import { createToasts, type Toast } from "./toasts";

export type { Card } from "./cards/types";
export type { Suggestion } from "./companion/menu";
export type { Media } from "./media";

export interface ShellOptions extends CompanionOptions {
  root?: Element;
  media?: boolean;
  hotkeys?: boolean;
}

export interface ShellApi {
  lets: Lets;
  root: HTMLElement;
  readonly listening: boolean | null;
  destroy(): void;
  toast: Toast;
  theme(vars?: Fields): void;
  onInline: ReturnType<typeof createCards>["onInline"];
  onMedia: ReturnType<typeof createMedia>["onMedia"];
  entity: ReturnType<typeof createCompanion>["api"];
  chat: ReturnType<typeof createChat>["api"];
  components: ReturnType<typeof createCards>["api"];
  media: ReturnType<typeof createMedia>["api"];
}

function theme(vars?: Fields): void {
  for (const [key, value] of Object.entries(vars ?? {})) {
    document.documentElement.style.setProperty(key.startsWith("--") ? key : `--lets-${key}`, asText(value));
  }
}

/** Links the stylesheet first in the head, so that the page's own rules win over it. */
function linkStylesheet({ lets, root }: Stage): void {
  if (document.querySelector('link[rel~="stylesheet"][href*="lets-shell.css"]')) return;
  const reveal = () => root.style.removeProperty("opacity");
  // Until it loads, the shell neither shows nor moves the page.
  Object.assign(root.style, { opacity: "0", position: "fixed", inset: "0", pointerEvents: "none" });
  const href = `${lets.base ?? ""}/sdk/lets-shell.css`;
  document.head.prepend(h("link", "", { rel: "stylesheet", href, onload: reveal, onerror: reveal }));
}

/** Puts the shell on the page and starts answering Claude's shell commands. */
function mount(lets: Lets, options: ShellOptions = {}): ShellApi {
  const lifetime = new AbortController();
  const { signal } = lifetime;
  const root = (options.root ?? document.body).appendChild(h("div", "lets-shell"));
  const stage = { lets, root, side: root.appendChild(h("div", "lets-side")), signal };
  linkStylesheet(stage);

  const cards = createCards(stage, () => shell);
  const toast = createToasts(stage);
  const media = createMedia(stage, toast);
  const chat = createChat(stage, media.store);
  const companion = createCompanion(stage, options, {
    open: () => chat.api.open(true),
    setName: chat.setName,
  });
  const farewell = createFarewell(stage);
  let listening: boolean | null = null;

  const shell: ShellApi = {
    lets,
    root,
    get listening() {
      return listening;
    },
    destroy() {
      lifetime.abort();
      root.remove();
    },
    toast,
    theme,
    onInline: cards.onInline,
    onMedia: media.onMedia,
    entity: companion.api,
    chat: chat.api,
    components: cards.api,
    media: media.api,
  };

  function showPresence(): void {
    if (lets.status !== "open") chat.setPresence("offline");
    else chat.setPresence(listening ? "listening" : "away");
  }

  const commands: Commands = {
    ...shellCommands(shell),
    "session.close": farewell.show,
    "session.listening": ({ on }) => {
      listening = Boolean(on);
      root.dataset.listening = String(listening);
      showPresence();
    },
    "*": companion.makeWay,
  };
  for (const [type, handler] of Object.entries(commands))
    signal.addEventListener("abort", lets.on(type, handler));
  for (const [type, envelope] of lets.standing ?? []) commands[type]?.(envelope.data ?? {}, envelope);
  signal.addEventListener("abort", lets.onStatus(showPresence));
  showPresence();

  /** Closes the topmost thing. In one of the page's own text fields, Esc belongs to the page. */
  function onEscape({ target }: KeyboardEvent): void {
    if (farewell.stay() || companion.closeMenu()) return;
    if (isTextField(target) && !root.contains(target as Node)) return;
    if (chat.api.isOpen) chat.api.close();
    else companion.hush();
  }

  function onKey(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (options.hotkeys === false) {
      if (event.key === "Escape") farewell.stay();
    } else if (event.key === "Escape") onEscape(event);
    else if ((event.ctrlKey || event.metaKey) && (event.key === "/" || event.code === "Space")) {
      event.preventDefault();
      if (event.key === "/") chat.api.toggle(true);
      else companion.toggle("hotkey");
    }
  }

  addEventListener("keydown", onKey, { signal, capture: true });
  // What is typed into the shell must not set off the page's own shortcuts.
  root.addEventListener("keydown", (event) => {
    const inMenu = (event.target as Element).closest(".lets-menu");
    if (inMenu || isTextField(event.target)) event.stopPropagation();
  });
  if (options.media !== false) {
    media.api.enablePaste();
    media.api.enableDrop();
  }
  return shell;
}

export const Shell = { mount, md };
export default Shell;
