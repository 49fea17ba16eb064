import { useWarmRelay } from "../arrows/ConnectDialog";
import { act } from "../link";
import { clearSelection, useAwayReason, useBoard } from "../shell";
import { Checkbox, Dialog, Field, Input, Notice, plural, useDraft } from "../ui";

const BLANK = { reason: "", sources: true, target: true };

/** Drawing an arrow from each of several cards to one card, with one reason. */
export function ConnectManyDialog({
  board,
  sources,
  target,
}: {
  board: string;
  sources: string[];
  target: string;
}) {
  const cards = useBoard()?.cards;
  const [form, setForm, forget] = useDraft(`connect-many.${board}.${target}`, BLANK);
  const remark = useWarmRelay();
  const away = useAwayReason();
  const [tell_sources, tell_target] = [form.sources && !away, form.target && !away];
  const title = cards?.[target]?.title;

  async function run() {
    await act("connect_many", { board, sources, target, reason: form.reason, tell_sources, tell_target });
    forget();
    clearSelection();
  }

  return (
    <Dialog
      title={`Connect ${plural(sources.length, "chat")} to “${title}”`}
      description={sources.map((id) => cards?.[id]?.title).join(", ")}
      submit={{ label: "Connect", run }}
    >
      <Field label="Reason (optional)">
        <Input
          value={form.reason}
          onValue={(reason) => setForm({ ...form, reason })}
          placeholder="What should they work on together?"
        />
      </Field>
      <Checkbox
        label="Tell each of them"
        hint="They speak first."
        checked={tell_sources}
        disabledReason={away}
        onValue={(sources) => setForm({ ...form, sources })}
      />
      <Checkbox
        label={`Tell ${title}`}
        hint="It gets a note about each."
        checked={tell_target}
        disabledReason={away}
        onValue={(target) => setForm({ ...form, target })}
      />
      {(tell_sources || tell_target) && <Notice>{remark}</Notice>}
    </Dialog>
  );
}
