import { useState } from "react";
import { act } from "../link";
import { type CardProps, useAwayReason, useBoard } from "../shell";
import { Checkbox, Confirm, plural } from "../ui";

export function RemoveDialog({ board, card }: CardProps) {
  const arrows = Object.values(useBoard()?.arrows ?? {}).filter(({ source, target }) =>
    [source, target].includes(card.id),
  );
  const away = useAwayReason();
  const [wanted, setWanted] = useState(true);
  const tell = wanted && !away && arrows.length > 0;
  const goes =
    arrows.length > 0
      ? `The card and its ${plural(arrows.length, "arrow")} leave this board.`
      : "The card leaves this board.";
  return (
    <Confirm
      title={`Remove “${card.title}”?`}
      description={`${goes} The chat itself is not stopped or deleted.`}
      action={tell ? "Remove and tell partners" : "Remove card"}
      danger
      onConfirm={() => act("remove_card", { board, card: card.id, tell })}
    >
      {arrows.length > 0 && (
        <Checkbox
          label="Tell its partners"
          hint="So that they stop writing to it and waiting for it."
          checked={tell}
          onValue={setWanted}
          disabledReason={away}
        />
      )}
    </Confirm>
  );
}
