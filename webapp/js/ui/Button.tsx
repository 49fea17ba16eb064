import { Check, Copy, type LucideIcon, X } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { keyNames } from "./Keys";

interface ButtonProps extends Omit<ComponentProps<"button">, "disabled"> {
  variant?: "default" | "primary" | "danger" | "ghost";
  size?: "normal" | "small";
  icon?: LucideIcon;
  /** Disables the button and says why. It can still be focused, so that the reason can be read. */
  disabledReason?: string | null | false;
  busy?: boolean;
  tip?: string;
}

export function Button({
  variant,
  size,
  icon: Icon,
  disabledReason,
  busy,
  tip,
  className = "",
  onClick,
  children,
  ...rest
}: ButtonProps) {
  const inert = Boolean(disabledReason || busy);
  return (
    <button
      type="button"
      className={`button ${className}`}
      data-variant={variant}
      data-size={size}
      data-tip={disabledReason || tip}
      aria-description={disabledReason || undefined}
      aria-disabled={inert || undefined}
      aria-busy={busy || undefined}
      onClick={inert ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <span className="spinner" /> : Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

interface IconButtonProps extends ButtonProps {
  icon: LucideIcon;
  label: string;
  shortcut?: string;
}

/** A button that shows only its icon. `label` is its name and its tooltip. */
export function IconButton({ label, shortcut, className = "", ...rest }: IconButtonProps) {
  const tip = shortcut ? `${label} (${keyNames(shortcut).join("+")})` : label;
  return (
    <Button variant="ghost" aria-label={label} tip={tip} className={`icon-button ${className}`} {...rest} />
  );
}

const COPY_ICONS = { ready: Copy, copied: Check, refused: X };

export function CopyButton({ text, label = "Copy" }: { text: string; label?: string }) {
  const [state, setState] = useState<keyof typeof COPY_ICONS>("ready");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text);
      setState("copied");
    } catch {
      setState("refused");
    }
    setTimeout(() => setState("ready"), 1500);
  }
  const name = { ready: label, copied: "Copied", refused: "The browser refused to copy" }[state];
  return <IconButton size="small" icon={COPY_ICONS[state]} label={name} onClick={copy} />;
}
