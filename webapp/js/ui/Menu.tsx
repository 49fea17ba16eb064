import type { LucideIcon } from "lucide-react";
import { DropdownMenu as Radix } from "radix-ui";
import type { ReactElement, ReactNode } from "react";
import { Keys } from "./Keys";

interface MenuProps {
  /** A `Button` or an `IconButton`. */
  trigger: ReactElement;
  align?: "start" | "end";
  /** Opens it at once, for a menu that is mounted on demand at a point. */
  onClose?: () => void;
  children: ReactNode;
}

/** Its children exist only while it is open, so an item opens a dialog with `showDialog`. */
export function Menu({ trigger, align = "start", onClose, children }: MenuProps) {
  return (
    <Radix.Root modal={false} defaultOpen={Boolean(onClose)} onOpenChange={(open) => open || onClose?.()}>
      <Radix.Trigger asChild>{trigger}</Radix.Trigger>
      <Radix.Content
        className="menu"
        // Beside a point it can slide up until it is whole; below one it would be cut off.
        side={onClose ? "right" : "bottom"}
        align={align}
        sideOffset={4}
        collisionPadding={8}
        loop
        onCloseAutoFocus={(event) => document.activeElement !== document.body && event.preventDefault()}
      >
        {children}
      </Radix.Content>
    </Radix.Root>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  hint?: string;
  shortcut?: string;
  danger?: boolean;
  /** Disables it, and is shown in place of the hint. */
  disabledReason?: string | null | false;
  onSelect: () => void;
  children: ReactNode;
}

export function MenuItem({
  icon: Icon,
  hint,
  shortcut,
  danger,
  disabledReason,
  onSelect,
  children,
}: MenuItemProps) {
  const note = disabledReason || hint;
  return (
    <Radix.Item
      className="menu-item"
      data-danger={(danger && !disabledReason) || undefined}
      aria-disabled={Boolean(disabledReason) || undefined}
      // The menu closes and gives focus back first, so that a dialog knows where to return it.
      onSelect={(event) => (disabledReason ? event.preventDefault() : setTimeout(() => setTimeout(onSelect)))}
    >
      {Icon && <Icon aria-hidden />}
      <span className="grow">
        {children}
        {note && <span className="hint">{note}</span>}
      </span>
      {shortcut && (
        <span aria-hidden>
          <Keys shortcut={shortcut} />
        </span>
      )}
    </Radix.Item>
  );
}

export function MenuLabel({ children }: { children: ReactNode }) {
  return <Radix.Label className="menu-label heading">{children}</Radix.Label>;
}

export function MenuSeparator() {
  return <Radix.Separator className="menu-separator" />;
}
