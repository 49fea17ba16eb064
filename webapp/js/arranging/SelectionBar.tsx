import { ArrowRight, X } from "lucide-react";
import { startConnecting, useConnecting } from "../arrows/connecting";
import { type BoardProps, clearSelection, useBoard, useNavigation, useReadOnly } from "../shell";
import { Slot } from "../shell/Slot";
import { Button, IconButton, plural } from "../ui";

/** What can be done with several cards at once. */
export function SelectionBar({ board }: BoardProps) {
  const several = useNavigation((at) => at.picked.length > 1);
  const connecting = useConnecting(({ sources }) => sources.length > 0);
  return several && !connecting && <Bar board={board} />;
}

function Bar({ board }: BoardProps) {
  const view = useBoard();
  const readOnly = useReadOnly();
  const cards = useNavigation((at) => at.picked).flatMap((id) => view?.cards[id] ?? []);
  return (
    <section className="float on-top selection-bar" aria-label="Selection">
      <b>{plural(cards.length, "card")}</b>
      {!readOnly && (
        <Button size="small" icon={ArrowRight} onClick={() => startConnecting(cards.map(({ id }) => id))}>
          Connect to…
        </Button>
      )}
      <Slot name="SelectionActions" props={{ board, cards }} />
      <IconButton
        size="small"
        icon={X}
        label="Clear the selection"
        shortcut="Escape"
        onClick={clearSelection}
      />
    </section>
  );
}
