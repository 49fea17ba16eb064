/** What the nine cards are made of. */
import { MessageCircleQuestion, Trash2, X } from "lucide-react";
import { type CSSProperties, type ReactNode, useState } from "react";
import { Tool } from "../../common/TopBar";
import { type About, useDen } from "../state";

/** Gives the attributes that mark an item of a section as pending or highlighted. */
export function useMarks(section: string) {
  const marks = useDen((state) => state.marks);
  const highlights = useDen((state) => state.highlights);
  return (id: string | number) => {
    const color = highlights.get(`${section}:${id}`)?.color;
    return {
      "data-item": id,
      "data-pending": marks.get(`${section}:${id}`),
      "data-highlight": color,
      style: { "--highlight": color } as CSSProperties,
    };
  };
}

export function AskAbout({ about }: { about: About }) {
  const label = `Ask about ${about.text ?? about.section}`;
  return (
    <Tool
      icon={MessageCircleQuestion}
      label={label}
      data-quiet
      onClick={() => useDen.setState({ asking: about })}
    />
  );
}

export function Section({ name, note, children }: { name: string; note?: string; children: ReactNode }) {
  return (
    <section className="card" data-section={name} aria-label={name} {...useMarks(name)("")}>
      <header>
        <h2>{name}</h2>
        <span className="lets-dim">{note}</span>
        <AskAbout about={{ section: name }} />
      </header>
      {children}
    </section>
  );
}

export const Empty = ({ children }: { children: ReactNode }) => <p className="lets-dim empty">{children}</p>;

export function Forget({ what, onForget }: { what: string; onForget(): void }) {
  return <Tool icon={X} label={`Forget ${what}`} onClick={onForget} />;
}

/** Forgetting that cannot be undone takes a second click. */
export function ForgetForGood({ what, onForget }: { what: string; onForget(): void }) {
  const [armed, setArmed] = useState(false);
  return (
    <button
      type="button"
      className={armed ? "lets-btn lets-btn-sm danger" : "lets-icon-btn"}
      aria-label={armed ? undefined : `Forget ${what}`}
      title="Forget. This cannot be undone."
      data-quiet
      onClick={() => (armed ? onForget() : setArmed(true))}
      onBlur={() => setArmed(false)}
    >
      {armed ? "Forget for good" : <Trash2 />}
    </button>
  );
}

/** A row of fields that hands over their trimmed values, then empties itself. */
export function AddForm({
  fields,
  label,
  onAdd,
}: {
  fields: string[];
  label: string;
  onAdd(values: string[]): void;
}) {
  return (
    <form
      className="add"
      onSubmit={(event) => {
        event.preventDefault();
        const inputs = [...event.currentTarget.querySelectorAll("input")];
        const values = inputs.map((input) => input.value.trim());
        if (values.includes("")) return;
        onAdd(values);
        event.currentTarget.reset();
        inputs[0]?.focus();
      }}
    >
      {fields.map((field) => (
        <input
          key={field}
          className="lets-field"
          aria-label={field}
          placeholder={field}
          maxLength={60}
          required
        />
      ))}
      <button type="submit" className="lets-btn" aria-label={label}>
        Add
      </button>
    </form>
  );
}

export const dateOf = (ms: number) => new Date(ms).toLocaleDateString(undefined, { dateStyle: "medium" });
export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;
