import { type ComponentProps, type CSSProperties, createContext, type ReactNode, use, useId } from "react";

const Labelled = createContext<{ id?: string; "aria-describedby"?: string }>({});

/** A label and a hint for the one `Input`, `TextArea` or `Select` inside it. */
export function Field({
  label,
  hint,
  className = "",
  children,
}: {
  label: string;
  hint?: ReactNode;
  className?: string;
  children: ReactNode;
}) {
  const id = useId();
  return (
    <div className={`field ${className}`}>
      <label htmlFor={id}>{label}</label>
      <Labelled value={{ id, "aria-describedby": hint ? `${id}-hint` : undefined }}>{children}</Labelled>
      {hint && (
        <div id={`${id}-hint`} className="hint">
          {hint}
        </div>
      )}
    </div>
  );
}

/** `onValue` is `onChange` with the value taken out. */
type Props<Tag extends "input" | "textarea" | "select"> = Omit<ComponentProps<Tag>, "onChange"> & {
  onValue?: (value: string) => void;
};

export function Input({ onValue, className = "", ...rest }: Props<"input">) {
  return (
    <input
      className={`input ${className}`}
      autoComplete="off"
      onChange={(event) => onValue?.(event.target.value)}
      {...use(Labelled)}
      {...rest}
    />
  );
}

/** It starts `rows` high and grows with its text. */
export function TextArea({ onValue, className = "", rows = 2, ...rest }: Props<"textarea">) {
  return (
    <textarea
      className={`input ${className}`}
      rows={rows}
      style={{ "--rows": rows } as CSSProperties}
      onChange={(event) => onValue?.(event.target.value)}
      {...use(Labelled)}
      {...rest}
    />
  );
}

/** Its children are `<option>`s. */
export function Select({ onValue, className = "", ...rest }: Props<"select">) {
  return (
    <select
      className={`input ${className}`}
      onChange={(event) => onValue?.(event.target.value)}
      {...use(Labelled)}
      {...rest}
    />
  );
}

interface ChoiceProps {
  label: ReactNode;
  checked: boolean;
  onValue: (checked: boolean) => void;
  hint?: ReactNode;
  /** Disables it, and is shown in place of the hint. */
  disabledReason?: string | null | false;
}

export function Checkbox({
  label,
  checked,
  onValue,
  hint,
  disabledReason,
  role,
}: ChoiceProps & { role?: "switch" }) {
  const id = useId();
  const note = disabledReason || hint;
  return (
    <div className="choice">
      <input
        id={id}
        type="checkbox"
        role={role}
        checked={checked}
        disabled={Boolean(disabledReason)}
        aria-describedby={note ? `${id}-hint` : undefined}
        onChange={(event) => onValue(event.target.checked)}
      />
      <label htmlFor={id}>{label}</label>
      {note && (
        <div id={`${id}-hint`} className="hint">
          {note}
        </div>
      )}
    </div>
  );
}

/** A choice that takes effect at once. */
export function Switch(props: ChoiceProps) {
  return <Checkbox {...props} {...{ role: "switch" as const }} />;
}
