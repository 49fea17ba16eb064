/** Drawing one arrow: its reason, and the note that each chat gets. */
import { useEffect, useState } from "react";
import type { NoteDrafts } from "../generated/core";
import { act } from "../link";
import { useAwayReason, useCard } from "../shell";
import {
  Button,
  Checkbox,
  Dialog,
  Field,
  Input,
  messageOf,
  Notice,
  Problem,
  TextArea,
  useDraft,
} from "../ui";

/** One chat's note. `text` is null until the user edits it. */
interface NoteChoice {
  tell: boolean;
  text: string | null;
}

const UNTOUCHED: NoteChoice = { tell: true, text: null };

/** Start the relay while the user types. Gives a sentence to show if a real model will carry the notes. */
export function useWarmRelay(): string | null {
  const [remark, setRemark] = useState<string | null>(null);
  useEffect(() => {
    act("warm_relay", {}).then(setRemark, () => setRemark(null)); // a relay that cannot start says so on the note
  }, []);
  return remark;
}

interface ConnectProps {
  board: string;
  source: string;
  target: string;
  /** The reason to start from. */
  suggested: string;
}

export function ConnectDialog({ board, source, target, suggested }: ConnectProps) {
  const [from, to] = [useCard(board, source), useCard(board, target)];
  const [form, setForm, forget] = useDraft(`connect.${board}.${source}.${target}`, {
    reason: suggested,
    source: UNTOUCHED,
    target: UNTOUCHED,
  });
  const [drafts, setDrafts] = useState<NoteDrafts>();
  const [failure, setFailure] = useState<string | null>(null);
  const remark = useWarmRelay();
  const away = useAwayReason();
  const { reason } = form;
  const tellSource = form.source.tell && !drafts?.source_problem && !away;
  const tellTarget = form.target.tell && !drafts?.target_problem && !away;

  useEffect(() => {
    let current = true;
    act("draft_notes", {
      board,
      source,
      target,
      reason,
      tell_source: tellSource,
      tell_target: tellTarget,
    }).then(
      (fresh) => {
        if (!current) return;
        setDrafts(fresh);
        setFailure(null);
      },
      (error) => current && setFailure(messageOf(error)),
    );
    return () => {
      current = false;
    };
  }, [board, source, target, reason, tellSource, tellTarget]);

  async function connect() {
    const source_note = tellSource ? (form.source.text ?? "") : null;
    const target_note = tellTarget ? (form.target.text ?? "") : null;
    await act("connect", { board, source, target, reason, source_note, target_note });
    forget();
  }

  const [fromTitle, toTitle] = [from?.title ?? "the first chat", to?.title ?? "the second chat"];
  const opener = drafts?.opener;
  const blank =
    (tellSource && form.source.text?.trim() === "") || (tellTarget && form.target.text?.trim() === "");
  return (
    <Dialog
      size="large"
      title={`Connect “${fromTitle}” to “${toTitle}”`}
      submit={{
        label: "Connect",
        run: connect,
        disabledReason: drafts?.problem ?? (blank && "A note is empty. Write it, or switch it off."),
      }}
      footer={
        <span className="hint truncate">
          {opener
            ? `${opener} speaks first.`
            : drafts && "No note is sent. You can tell them to start later."}
        </span>
      }
    >
      <Problem>{drafts?.problem ?? failure}</Problem>
      <Field label="Reason (optional)">
        <Input
          value={reason}
          onValue={(reason) => setForm({ ...form, reason })}
          placeholder="What should they work on together?"
        />
      </Field>
      <div className="notes">
        <Note
          title={fromTitle}
          told={tellSource}
          choice={form.source}
          draft={drafts?.source}
          header={drafts?.header}
          problem={away ?? drafts?.source_problem}
          onChange={(source) => setForm({ ...form, source })}
        />
        <Note
          title={toTitle}
          told={tellTarget}
          choice={form.target}
          draft={drafts?.target}
          header={drafts?.header}
          problem={away ?? drafts?.target_problem}
          onChange={(target) => setForm({ ...form, target })}
        />
      </div>
      {opener && <Notice>{remark}</Notice>}
    </Dialog>
  );
}

interface NoteProps {
  title: string;
  told: boolean;
  choice: NoteChoice;
  draft?: string;
  header?: string;
  problem?: string | null;
  onChange: (choice: NoteChoice) => void;
}

function Note({ title, told, choice, draft = "", header, problem, onChange }: NoteProps) {
  return (
    <div className="note-editor">
      <div className="row">
        <div className="grow">
          <Checkbox
            label={`Tell ${title}`}
            checked={told}
            disabledReason={problem}
            onValue={(tell) => onChange({ ...choice, tell })}
          />
        </div>
        {told && choice.text !== null && (
          <Button size="small" variant="ghost" onClick={() => onChange({ ...choice, text: null })}>
            Undo my edits
          </Button>
        )}
      </div>
      {told ? (
        <div className="note-sheet">
          <p className="hint">{header}</p>
          <TextArea
            aria-label={`Note to ${title}`}
            rows={8}
            value={choice.text ?? draft}
            onValue={(text) => onChange({ ...choice, text })}
          />
        </div>
      ) : (
        <p className="note-sheet off hint">This chat gets no note.</p>
      )}
    </div>
  );
}
