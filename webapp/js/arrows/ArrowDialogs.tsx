/** Changing an arrow's reason, and taking the arrow away. */
import { useState } from "react";
import type { ArrowView } from "../generated/core";
import { act } from "../link";
import { clearSelection, useAwayReason } from "../shell";
import { Checkbox, Confirm, Dialog, Field, Input, useDraft } from "../ui";

interface Props {
  board: string;
  arrow: ArrowView;
}

/** Whether to tell both chats, and the checkbox that asks. Chats that were never told start unticked. */
function useTellBoth(arrow: ArrowView, hint: string) {
  const away = useAwayReason();
  const [wanted, setWanted] = useState(!arrow.silent);
  const tell = wanted && !away;
  return [
    tell,
    <Checkbox
      key="tell"
      label="Tell both chats"
      hint={hint}
      checked={tell}
      onValue={setWanted}
      disabledReason={away}
    />,
  ] as const;
}

export function ReasonDialog({ board, arrow }: Props) {
  const [reason, setReason, forget] = useDraft(`reason.${board}.${arrow.id}`, arrow.reason);
  const [tell, checkbox] = useTellBoth(arrow, "Each gets a note with the new reason.");
  const run = () => act("set_reason", { board, arrow: arrow.id, reason, tell }).then(forget);
  return (
    <Dialog title="Change the reason" submit={{ label: tell ? "Save and tell both" : "Save", run }}>
      <Field label="Reason">
        <Input value={reason} onValue={setReason} placeholder="What should they work on together?" />
      </Field>
      {checkbox}
    </Dialog>
  );
}

export function DisconnectDialog({ board, arrow, title }: Props & { title: string }) {
  const [tell, checkbox] = useTellBoth(arrow, "Unless they are told, they may go on writing to each other.");
  return (
    <Confirm
      title={`Disconnect ${title}?`}
      description="The arrow leaves the board. What they sent each other stays in their transcripts."
      action={tell ? "Disconnect and tell both" : "Disconnect"}
      danger
      onConfirm={() => act("disconnect", { board, arrow: arrow.id, tell }).then(clearSelection)}
    >
      {checkbox}
    </Confirm>
  );
}
