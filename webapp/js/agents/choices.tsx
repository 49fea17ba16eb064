/** The choices that every way of starting an agent shares. */
import { useId } from "react";
import type { NewAgent } from "../generated/core";
import { useTopicPart } from "../link";
import { Field, Input, Select } from "../ui";

export type Mode = NonNullable<NewAgent["mode"]>;

const MODELS = ["opus", "sonnet", "haiku", "opus[1m]", "sonnet[1m]", "opusplan"];
const EFFORTS = { low: "Low", medium: "Medium", high: "High", xhigh: "Extra high", max: "Max" };

export const MODES: Record<Mode, { label: string; gloss: string }> = {
  manual: { label: "Manual", gloss: "Asks you before it edits a file or runs a command." },
  acceptEdits: { label: "Accept edits", gloss: "Edits files freely, and asks before most commands." },
  plan: { label: "Plan", gloss: "Reads and plans, and changes nothing until you approve the plan." },
  auto: { label: "Auto", gloss: "Acts without asking, while a second model blocks risky steps." },
  dontAsk: { label: "Don’t ask", gloss: "Never asks: whatever your rules do not allow is refused." },
  bypassPermissions: {
    label: "Bypass permissions",
    gloss: "Runs anything without asking. Use it only where nothing can be harmed.",
  },
};

interface Choice<T> {
  label?: string;
  value: T;
  onValue: (value: T) => void;
}

/** Any name can be typed. The usual ones are offered. */
export function ModelField({ label = "Model", value, onValue }: Choice<string>) {
  const list = useId();
  return (
    <Field label={label}>
      <Input list={list} value={value} onValue={onValue} placeholder="Your default" spellCheck={false} />
      <datalist id={list}>
        {MODELS.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
    </Field>
  );
}

export function EffortField({ label = "Effort", value, onValue }: Choice<NewAgent["effort"]>) {
  return (
    <Field label={label}>
      <Select value={value ?? ""} onValue={(level) => onValue((level || null) as NewAgent["effort"])}>
        <option value="">Your default</option>
        {Object.entries(EFFORTS).map(([level, word]) => (
          <option key={level} value={level}>
            {word}
          </option>
        ))}
      </Select>
    </Field>
  );
}

export function ModeField({ value, onValue }: Choice<Mode | null>) {
  const hint = value ? MODES[value].gloss : "As in your Claude Code settings.";
  return (
    <Field label="Permission mode" hint={hint}>
      <Select value={value ?? ""} onValue={(mode) => onValue((mode || null) as Mode | null)}>
        <option value="">Your default</option>
        {Object.entries(MODES).map(([mode, { label }]) => (
          <option key={mode} value={mode}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}

/** The folder that a form starts with. */
export function useBoardFolder(board: string): string {
  return useTopicPart("overview", {}, ({ boards }) => boards.find(({ id }) => id === board)?.label) ?? "";
}
