import { CopyButton } from "./Button";

/** A shell command to run by hand. */
export function ShellCommand({ text }: { text: string | null | undefined }) {
  if (!text) return null;
  return (
    <span className="shell-command row">
      <code className="grow mono">{text.length > 400 ? `${text.slice(0, 400)}…` : text}</code>
      <CopyButton text={text} label="Copy the command" />
    </span>
  );
}
