import { CircleAlert, Info, type LucideIcon, X } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import type { ChatView } from "../generated/core";
import { useLink } from "../link";
import { IconButton } from "./Button";

/** `needs` is kept for what waits on the user. */
export type Tone = "neutral" | "accent" | "good" | "needs" | "danger";
type State = ChatView["state"];

export const STATE_WORDS: Record<State, string> = {
  waiting: "Needs you",
  working: "Working",
  idle: "Idle",
  asleep: "Asleep",
  ended: "Ended",
  unknown: "Unknown",
};

const STATE_TONES: Record<State, Tone | "hollow"> = {
  waiting: "needs",
  working: "good",
  idle: "neutral",
  asleep: "hollow",
  ended: "hollow",
  unknown: "hollow",
};

/** Whether chats' states are true now. A remembered board must not claim that anything is working. */
export function useStatesKnown(): boolean {
  return ["live", "snapshot"].includes(useLink().state);
}

export function Dot({ tone }: { tone?: Tone | "hollow" }) {
  return <span className="dot" data-tone={tone} />;
}

/** A chat's state, as a dot and its one word. With `bare`, only screen readers get the word. */
export function StateDot({ state: last, bare }: { state: State; bare?: boolean }) {
  const state = useStatesKnown() ? last : "unknown";
  const tone = STATE_TONES[state];
  if (bare) return <span className="dot" data-tone={tone} role="img" aria-label={STATE_WORDS[state]} />;
  return (
    <span className="state" data-tone={tone}>
      <Dot tone={tone} />
      {STATE_WORDS[state]}
    </span>
  );
}

export function Badge({
  tone,
  icon: Icon,
  tip,
  children,
  ...rest
}: ComponentProps<"span"> & { tone?: Tone; icon?: LucideIcon; tip?: string }) {
  return (
    <span className="badge" data-tone={tone} data-tip={tip} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}

/** What to do next, where there is nothing to show. */
export function Empty({
  icon: Icon,
  title,
  actions,
  children,
}: {
  icon?: LucideIcon;
  title: string;
  actions?: ReactNode;
  children?: ReactNode;
}) {
  return (
    <div className="empty">
      {Icon && <Icon aria-hidden />}
      <p className="empty-title">{title}</p>
      {children && <div className="muted">{children}</div>}
      {actions && <div className="empty-actions row wrap">{actions}</div>}
    </div>
  );
}

interface NoticeProps {
  tone?: Tone;
  icon?: LucideIcon;
  actions?: ReactNode;
  onDismiss?: () => void;
  children?: ReactNode;
}

/** A remark in place. With no children it draws nothing. */
export function Notice({ tone, icon: Icon = Info, actions, onDismiss, children }: NoticeProps) {
  if (!children) return null;
  return (
    <div className="notice" data-tone={tone} role={tone === "danger" ? "alert" : "status"}>
      <Icon aria-hidden />
      <div className="notice-text">{children}</div>
      {(actions || onDismiss) && (
        <div className="notice-actions row">
          {actions}
          {onDismiss && <IconButton size="small" icon={X} label="Dismiss" onClick={onDismiss} />}
        </div>
      )}
    </div>
  );
}

/** A failure, shown where it happened: `<Problem>{action.problem}</Problem>`. */
export function Problem(props: Omit<NoticeProps, "tone">) {
  return <Notice tone="danger" icon={CircleAlert} {...props} />;
}

/** For work that ends soon. It costs CPU while it shows. */
export function Spinner({ label = "Loading" }: { label?: string }) {
  return <span className="spinner" role="status" aria-label={label} />;
}

/** `value` runs from 0 to 1. */
export function Progress({
  value,
  label,
  tone,
}: {
  value: number;
  label: string;
  tone?: "neutral" | "danger";
}) {
  const percent = Math.round(100 * Math.max(0, Math.min(1, value)));
  return (
    <div className="progress" data-tone={tone} role="progressbar" aria-label={label} aria-valuenow={percent}>
      <div style={{ width: `${percent}%` }} />
    </div>
  );
}
