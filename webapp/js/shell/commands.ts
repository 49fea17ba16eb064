/** The features' commands, and running them by their shortcuts. */
import { useEffect, useEffectEvent } from "react";
import type { BoardView } from "../generated/core";
import { attempt, useBoard, useReadOnly } from "./board";
import type { Command, CommandContext } from "./feature";
import { useNavigation } from "./navigation";
import { features } from "./Slot";
import { matchesShortcut } from "./shortcut";

export function allCommands(readOnly: boolean): Command[] {
  return features()
    .flatMap((feature) => feature.commands ?? [])
    .filter((command) => !(readOnly && command.edits));
}

function contextOf(board: BoardView): CommandContext {
  const { card, picked } = useNavigation.getState();
  const focused = document.activeElement?.closest<HTMLElement>("[data-card-id]")?.dataset.cardId;
  return {
    board,
    card: board.cards[focused ?? card ?? ""] ?? null,
    cards: picked.flatMap((id) => board.cards[id] ?? []),
  };
}

type ReadyCommand = Omit<Command, "run" | "when"> & { run: () => void };

function ready(board: BoardView | null | undefined, readOnly: boolean): ReadyCommand[] {
  if (!board) return [];
  const context = contextOf(board);
  return allCommands(readOnly)
    .filter((command) => command.when?.(context) ?? true)
    .map((command) => ({ ...command, run: () => attempt(command.run(context)) }));
}

/** The commands that apply now, ready to run. */
export function useCommands(): ReadyCommand[] {
  return ready(useBoard(), useReadOnly());
}

/** Listen for the commands' shortcuts, except in a dialog or a menu. */
export function useShortcuts(board: BoardView | null | undefined): void {
  const readOnly = useReadOnly();
  const pressed = useEffectEvent((event: KeyboardEvent) => {
    const target = event.target instanceof Element ? event.target : document.body;
    if (event.defaultPrevented || event.isComposing || target.closest("[role=dialog], [role=menu]")) return;
    const typing = target.matches("input:not([type=checkbox]), textarea, select, [contenteditable]");
    const command = ready(board, readOnly).find(
      ({ shortcut, whileTyping }) => shortcut && (whileTyping || !typing) && matchesShortcut(shortcut, event),
    );
    if (!command) return;
    event.preventDefault();
    command.run();
  });
  useEffect(() => {
    window.addEventListener("keydown", pressed);
    return () => window.removeEventListener("keydown", pressed);
  }, []);
}
