/** What is asked before something is done to a chat. */
import { useState } from "react";
import type { Controls } from "../generated/core";
import { act } from "../link";
import type { CardProps } from "../shell";
import { Confirm, Dialog, Field, Input, ShellCommand, TextArea, useDraft } from "../ui";

export interface ControlProps extends CardProps {
  controls: Controls;
}

const RESTARTS = "It has no mod, so it is stopped and woken again to do this.";

export function Compact({ board, card, controls }: ControlProps) {
  const [instructions, setInstructions, forget] = useDraft(`compact.${card.id}`, "");
  const { state } = card.chat;
  const remark = {
    working: "It starts once the present turn is over.",
    ended: "The chat is woken as a background agent to do this.",
    asleep: "The agent is woken to do this.",
  }[state as string];
  return (
    <Dialog
      title={`Compact “${card.title}”`}
      description={`A summary replaces the conversation so far, which frees its context. ${controls.restarts ? RESTARTS : (remark ?? "")}`}
      submit={{
        label: "Compact now",
        run: () => act("compact_chat", { board, card: card.id, instructions }).then(forget),
      }}
    >
      <Field label="Instructions" hint="Optional: what the summary must keep.">
        <TextArea value={instructions} onValue={setInstructions} />
      </Field>
    </Dialog>
  );
}

export function Rename({ board, card, controls }: ControlProps) {
  const [name, setName] = useState(card.chat.name ?? "");
  return (
    <Dialog
      title="Rename in Claude Code"
      description={`Other chats must use the new name from then on. ${controls.restarts ? RESTARTS : ""}`}
      submit={{
        label: "Rename",
        run: () => act("rename_chat", { board, card: card.id, name }),
        disabledReason: !name.trim() && "Type a name first.",
      }}
    >
      <Field label="Name">
        <Input value={name} onValue={setName} />
      </Field>
    </Dialog>
  );
}

export function Delete({ board, card, controls }: ControlProps) {
  return (
    <Confirm
      danger
      title={`Delete “${card.title}”?`}
      description="The agent is stopped and leaves Claude Code’s list and this board. Its transcript is kept."
      action="Delete agent"
      onConfirm={() => act("steer_chat", { board, card: card.id, action: "delete" })}
    >
      <p className="verbatim">
        {controls.worktree
          ? `Its worktree, ${controls.worktree}, is deleted too. If that would lose work, nothing is deleted and you are told why.`
          : "It has no worktree, so no file is deleted."}
      </p>
    </Confirm>
  );
}

export function End({ board, card, controls }: ControlProps) {
  return (
    <Confirm
      danger
      title={`End “${card.title}”?`}
      description="Its process ends, and any turn in progress is cut short. The conversation is kept, and this command resumes it:"
      action="End this chat"
      onConfirm={() => act("steer_chat", { board, card: card.id, action: "end" })}
    >
      <ShellCommand text={controls.resume_command} />
    </Confirm>
  );
}

/** A conversation has one process at a time, so it ends in one place before it opens in the other. */
export function Move({ board, card, to, place }: CardProps & { to: "terminal" | "editor"; place: string }) {
  return (
    <Confirm
      title={`Move “${card.title}” to ${place}?`}
      description={`It ends where it runs now, which cuts short any turn in progress. Once it is gone, the same conversation opens in ${place}.`}
      action="End it and move"
      onConfirm={() => act("steer_chat", { board, card: card.id, action: to })}
    />
  );
}
