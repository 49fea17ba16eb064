import { Bot, Code, type LucideIcon, SquareTerminal } from "lucide-react";
import type { ChatView } from "../generated/core";

export const KINDS: Record<ChatView["kind"], { word: string; icon: LucideIcon }> = {
  terminal: { word: "Terminal", icon: SquareTerminal },
  editor: { word: "Editor", icon: Code },
  agent: { word: "Agent", icon: Bot },
};

export const WAITS: Record<NonNullable<ChatView["wait"]>, string> = {
  permission: "Permission",
  question: "Question",
  plan: "Plan",
  held: "Held message",
  dialog: "Dialog",
  error: "Error",
};

/** "@name · Sonnet 4.5 · Terminal". */
export function describeChat({ name, model, kind }: ChatView): string {
  return [name && `@${name}`, model, KINDS[kind].word].filter(Boolean).join(" · ");
}
