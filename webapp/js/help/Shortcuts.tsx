import { Section, useReadOnly } from "../shell";
import { allCommands } from "../shell/commands";
import { Dialog, Keys } from "../ui";
import "./help.css";

/** What cards do by themselves, without a command. */
const ON_CARDS = [
  { label: "Go to the next card or arrow", shortcut: "Tab" },
  { label: "Go to a neighbouring card", shortcut: "←+↑+↓+→" },
  { label: "Open it, or end an arrow on it", shortcut: "Enter" },
  { label: "Add it to the selection", shortcut: "Space" },
  { label: "Select all in a box", shortcut: "Shift+Drag" },
  { label: "Move the selection", shortcut: "Shift+←+↑+↓+→", edits: true },
  { label: "Open its menu", shortcut: "Shift+F10", edits: true },
];

export function Shortcuts() {
  const readOnly = useReadOnly();
  return (
    <Dialog size="large" title="Keyboard shortcuts">
      <Section title="On a card">
        <Rows rows={ON_CARDS.filter(({ edits }) => !(readOnly && edits))} />
      </Section>
      <Section title="Commands">
        <Rows rows={allCommands(readOnly)} />
      </Section>
    </Dialog>
  );
}

function Rows({ rows }: { rows: { label: string; shortcut?: string }[] }) {
  return (
    <dl className="shortcuts">
      {rows.map(
        ({ label, shortcut }) =>
          shortcut && (
            <div key={label} className="row">
              <dt className="grow">{label}</dt>
              <dd>
                <Keys shortcut={shortcut} />
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}
