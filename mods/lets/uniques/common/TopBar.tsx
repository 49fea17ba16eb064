/** The bar across the top: who is listening, the unique's tools, and the two ways to reach Claude. */
import type { ShellApi } from "@lets/shell";
import { type LucideIcon, MessageCircleQuestion, Send } from "lucide-react";
import { type ComponentProps, type ReactNode, useCallback, useSyncExternalStore } from "react";

const PRESENCE = {
  offline: "Not connected",
  listening: "Claude is listening",
  away: "Claude is not listening",
};

function Presence({ shell }: { shell: ShellApi }) {
  const subscribe = useCallback(
    (changed: () => void) => {
      const stops = [shell.lets.onStatus(changed), shell.lets.on("session.listening", changed)];
      return () => stops.map((stop) => stop());
    },
    [shell],
  );
  const presence = useSyncExternalStore(subscribe, () => {
    if (shell.lets.status !== "open") return "offline";
    return shell.listening ? "listening" : "away";
  });
  const hint = presence === "away" ? "What you do here reaches Claude with your next prompt." : undefined;
  return (
    <span className="lets-presence" data-presence={presence} title={hint}>
      {PRESENCE[presence]}
    </span>
  );
}

type ToolProps = { icon: LucideIcon; label: string; hint?: string } & ComponentProps<"button">;

export function Tool({ icon: Icon, label, hint, ...rest }: ToolProps) {
  const title = hint ? `${label} (${hint})` : label;
  return (
    <button type="button" className="lets-icon-btn" aria-label={label} title={title} {...rest}>
      <Icon />
    </button>
  );
}

interface TopBarProps {
  shell: ShellApi;
  title: string;
  children: ReactNode;
  onAsk(): void;
  onSend(): void;
}

export function TopBar({ shell, title, children, onAsk, onSend }: TopBarProps) {
  return (
    <header className="top-bar">
      <div className="side">
        <img src="icon.svg" alt="" width={20} height={20} />
        <h1>{title}</h1>
        <Presence shell={shell} />
      </div>
      <div className="tools" role="toolbar" aria-label="Tools">
        {children}
      </div>
      <div className="side">
        <button type="button" className="lets-btn" onClick={onAsk}>
          <MessageCircleQuestion /> Ask
        </button>
        <button
          type="button"
          className="lets-btn lets-btn-primary"
          title="Save this, close the window and go on in the chat"
          onClick={onSend}
        >
          <Send /> Send to Claude
        </button>
      </div>
    </header>
  );
}
