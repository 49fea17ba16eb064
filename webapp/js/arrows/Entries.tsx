/** A chat's message and one of our notes, as a conversation shows them. */
import { ChevronRight, RotateCw } from "lucide-react";
import { memo } from "react";
import type { Message, NoteView } from "../generated/core";
import { act } from "../link";
import { useAwayReason, useReadOnly } from "../shell";
import { Badge, Button, Markdown, Problem, Time, type Tone, useAction } from "../ui";

const STATES: Record<Message["state"] | NoteView["state"], [word: string, tone: Tone]> = {
  sending: ["Sending", "neutral"],
  queued: ["Queued", "neutral"],
  delivered: ["Delivered", "good"],
  read: ["Read", "neutral"],
  unread: ["Not read yet", "accent"],
  held: ["Held", "needs"],
  refused: ["Refused", "danger"],
  failed: ["Failed", "danger"],
  unknown: ["Read state unknown", "neutral"],
};

function State({ state }: { state: keyof typeof STATES }) {
  const [word, tone] = STATES[state];
  return <Badge tone={tone}>{word}</Badge>;
}

function Unloaded() {
  return <span className="muted">{useAwayReason() ? "Not stored in this browser." : "Reading…"}</span>;
}

interface MessageProps {
  message: Message;
  from: string;
  side: "left" | "right";
  anchored: boolean;
}

export const MessageBubble = memo(function MessageBubble({ message, from, side, anchored }: MessageProps) {
  const { id, at, text, state, problem, before_arrow } = message;
  return (
    <div
      className="pair-message"
      data-message={id}
      data-state={state}
      data-side={side}
      data-before={before_arrow || undefined}
      data-anchor={anchored || undefined}
    >
      <div className="pair-byline row">
        <b className="truncate">{from}</b>
        <Time at={at} format="clock" />
        {before_arrow && <span>before the arrow</span>}
        {state !== "read" && <State state={state} />}
      </div>
      <div className="pair-bubble">{text === null ? <Unloaded /> : <Markdown text={text} />}</div>
      {problem && <p className="pair-problem">{problem}</p>}
    </div>
  );
});

interface NoteProps {
  board: string;
  note: NoteView;
  to: string;
  anchored: boolean;
}

export const NoteBubble = memo(function NoteBubble({ board, note, to, anchored }: NoteProps) {
  const readOnly = useReadOnly();
  const away = useAwayReason();
  const resend = useAction(() => act("resend_note", { board, note: note.id }));
  const again = note.can_resend && !readOnly && (
    <Button
      size="small"
      icon={RotateCw}
      busy={resend.running}
      disabledReason={away}
      onClick={() => resend.run()}
    >
      Send again
    </Button>
  );
  const settled = note.state === "delivered";
  return (
    <div
      className="pair-note"
      data-note={note.id}
      data-state={note.state}
      data-anchor={anchored || undefined}
    >
      <details open={anchored || undefined}>
        <summary className="pair-byline row">
          <ChevronRight aria-hidden />
          <span className="grow truncate">
            Note to <b>{to}</b>
          </span>
          <Time at={note.at} format="clock" />
          <State state={note.state} />
        </summary>
        <p className="verbatim">{note.text}</p>
        {settled && again}
      </details>
      {note.route && <p className="hint">{note.route}</p>}
      {note.reworded && (
        <p className="verbatim">
          <b>The model that carried it sent this instead:</b> {note.reworded}
        </p>
      )}
      {note.problem && <p className="pair-problem">{note.problem}</p>}
      {!settled && again}
      <Problem>{resend.problem}</Problem>
    </div>
  );
});
