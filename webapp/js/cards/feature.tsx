import { ArrowRight, Pencil, Trash2 } from "lucide-react";
import { cancelConnecting, startConnecting } from "../arrows/connecting";
import { type Command, type CommandContext, type Feature, openPanel, useNavigation } from "../shell";
import { closeDetails } from "../shell/focus";
import { askToRemove } from "./CardMenu";
import { startRenaming } from "./CardTitle";

type CardRun = (card: NonNullable<CommandContext["card"]>, context: CommandContext) => void;

function onCard(command: Omit<Command, "run">, run: CardRun): Command {
  return {
    ...command,
    edits: true,
    when: ({ card }) => card !== null,
    run: (context) => context.card && run(context.card, context),
  };
}

/** Esc undoes one step: drawing an arrow, then the selection, then the side panel. */
function backOut(): void {
  if (cancelConnecting()) return;
  const { picked, pair } = useNavigation.getState();
  if (picked.length > 0 || pair) closeDetails();
  else openPanel(null);
}

export default {
  order: 10,
  commands: [
    onCard(
      { id: "connect", label: "Connect this card to another", icon: ArrowRight, shortcut: "C" },
      (card, { cards }) => startConnecting((cards.includes(card) ? cards : [card]).map(({ id }) => id)),
    ),
    onCard({ id: "rename-card", label: "Rename this card", icon: Pencil, shortcut: "F2" }, (card) =>
      startRenaming(card.id),
    ),
    onCard(
      { id: "remove-card", label: "Remove this card", icon: Trash2, shortcut: "Delete" },
      (card, { board }) => askToRemove({ board: board.id, card }),
    ),
    { id: "back-out", label: "Close the open panel", shortcut: "Escape", whileTyping: true, run: backOut },
  ],
} satisfies Feature;
