/** Asking for a handoff, and reading, editing or starting from one. */
import { useEffect, useState } from "react";
import { act, useTopic } from "../link";
import type { CardProps } from "../shell";
import {
  Checkbox,
  CopyButton,
  Dialog,
  Field,
  Markdown,
  messageOf,
  Problem,
  plural,
  Spinner,
  TextArea,
  useDraft,
} from "../ui";
import { MODES } from "./choices";
import type { ControlProps } from "./dialogs";

export function HandOff({ board, card, controls }: ControlProps) {
  const [focus, setFocus, forget] = useDraft(`hand-off.${card.id}`, "");
  const [edit, setEdit] = useState(false);
  const [move, setMove] = useState(true);
  const bypasses = controls.mode === "bypassPermissions";
  const review = edit || bypasses;
  const same = [card.chat.model, controls.mode && MODES[controls.mode].label].filter(Boolean);
  return (
    <Dialog
      title={`Hand off “${card.title}”`}
      description={`A copy of this chat, which can change nothing, writes a handoff. A new agent starts from it with the same folder, model and mode (${same.join(", ")}). This chat is left as it is.`}
      submit={{
        label: review ? "Write the handoff" : "Write it and start",
        run: () => act("hand_off", { board, card: card.id, focus, review, move_arrows: move }).then(forget),
      }}
    >
      <Field label="Focus" hint="Optional: what the new agent should work on.">
        <TextArea value={focus} onValue={setFocus} />
      </Field>
      <Checkbox
        label="Let me edit the handoff first"
        checked={review}
        onValue={setEdit}
        disabledReason={
          bypasses && "The new agent will bypass permissions, so you always see its prompt first."
        }
      />
      {controls.arrows > 0 && (
        <Checkbox
          label={`Move its ${controls.arrows === 1 ? "arrow" : plural(controls.arrows, "arrow")} to the new agent`}
          hint="Its partners are told."
          checked={move}
          onValue={setMove}
        />
      )}
    </Dialog>
  );
}

export function ReadHandoff({ board, card, id }: CardProps & { id: string }) {
  const row = useTopic("handoffs", { board, card: card.id })?.find((one) => one.id === id);
  const [written, setWritten] = useState<string>();
  const [problem, setProblem] = useState<string>();
  const [edited, setEdited, forget] = useDraft<string | null>(`handoff.${id}`, null);
  useEffect(() => {
    act("read_handoff", { handoff: id }).then(setWritten, (error) => setProblem(messageOf(error)));
  }, [id]);

  const editable = row && !row.started && written !== undefined;
  const text = (editable ? edited : null) ?? written;
  return (
    <Dialog
      size="large"
      title={`Handoff from “${row?.other ?? card.title}”`}
      description={
        editable &&
        `The new agent gets this as its prompt. ${MODES[row.mode].label} mode: ${MODES[row.mode].gloss}`
      }
      footer={text && <CopyButton text={text} label="Copy the handoff" />}
      submit={
        editable
          ? {
              label: "Start the new agent",
              run: () => act("start_from_handoff", { handoff: id, text: text ?? "" }).then(forget),
              disabledReason: !text?.trim() && "The handoff is empty.",
            }
          : undefined
      }
    >
      <Problem>{problem}</Problem>
      {text === undefined && !problem && <Spinner />}
      {editable ? (
        <Field label="Handoff">
          <TextArea rows={16} value={text} onValue={setEdited} />
        </Field>
      ) : (
        text && <Markdown text={text} />
      )}
    </Dialog>
  );
}
