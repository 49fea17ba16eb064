/** The commands that the shell answers, as one table. A handler that throws fails the command's ack. */
import type { Envelope, Fields } from "../client";
import type { CardSpec } from "./cards/types";
import { MOODS, REACTIONS } from "./companion/expression";
import { asNumber, asText } from "./dom";
import type { ShellApi } from "./index";

export type Commands = Record<string, (data: Fields, envelope: Envelope) => unknown>;

function oneOf(kind: string, known: string[], value: unknown): string {
  if (known.includes(value as string)) return value as string;
  throw new Error(`unknown ${kind}: ${asText(value)} (use ${known.join(", ")})`);
}

export function shellCommands({ entity, chat, components, toast, theme }: ShellApi): Commands {
  return {
    "entity.say": (data) => entity.say(data),
    "entity.mood": ({ mood }) => entity.mood(oneOf("mood", MOODS, mood)),
    "entity.react": (data) => entity.react(oneOf("reaction", REACTIONS, data.name), data),
    "entity.suggest": ({ items, replace }) => entity.suggest(items, Boolean(replace)),
    "entity.move": (data) => {
      if (!entity.move(data)) throw new Error(`nowhere to move to: ${asText(data.to ?? data)}`);
    },
    "entity.show": () => entity.show(),
    "entity.hide": () => entity.hide(),
    "entity.persona": (data) => entity.persona(data),

    "chat.open": () => chat.open(),
    "chat.close": () => chat.close(),
    "chat.typing": ({ on }) => chat.typing(on),
    "chat.say": (data, envelope) => {
      const re = envelope.re ?? data.re ?? undefined;
      const seq = data.seq ?? envelope.seq ?? undefined;
      const done = data.done ?? envelope.done ?? (re === undefined && seq === undefined);
      chat.stream(asText(re), data.text, Boolean(done), seq === undefined ? undefined : asNumber(seq, 0));
    },

    "component.create": (data) => components.create(data as unknown as CardSpec),
    "component.update": ({ id, props }) => components.update(asText(id), props as Fields),
    "component.remove": ({ id }) => {
      if (!components.remove(asText(id))) throw new Error(`unknown component: ${asText(id)}`);
    },

    "ui.toast": ({ text, level, ttl }) => toast(text, asText(level) || "info", ttl as number | undefined),
    "ui.theme": ({ name, vars }) => {
      if (name) document.documentElement.dataset.letsTheme = asText(name);
      else if (name !== undefined) delete document.documentElement.dataset.letsTheme;
      theme(vars as Fields | undefined);
    },
  };
}
