import { useState } from "react";
import { useTopic } from "../link";
import { type CardProps, Section } from "../shell";
import { Button, Time } from "../ui";

const AT_FIRST = 10;

export function EditedFiles({ board, card }: CardProps) {
  const edited = useTopic("edited_files", { board, card: card.id });
  const [all, setAll] = useState(false);
  if (!edited) return null;
  const { files, complete } = edited;
  return (
    <Section title="Edited files">
      <ul className="plain-list stack tight">
        {(all ? files : files.slice(0, AT_FIRST)).map(({ path, label, at }) => (
          <li key={path} className="row">
            <span className="grow mono verbatim">{label}</span>
            <span className="hint">
              <Time at={at} />
            </span>
          </li>
        ))}
      </ul>
      {!all && files.length > AT_FIRST && (
        <div>
          <Button size="small" onClick={() => setAll(true)}>
            Show all {files.length}
          </Button>
        </div>
      )}
      {!complete && <p className="hint">Still reading its history…</p>}
      {complete && files.length === 0 && (
        <p className="muted">None. Changes made by shell commands are not seen.</p>
      )}
    </Section>
  );
}
