/** The tab with a chat's open windows, its plan and its saved sessions. */
import { AppWindow, PenTool, Users } from "lucide-react";
import type { LetsPlan, LetsSession } from "../generated/core";
import { type CardProps, Section } from "../shell";
import { Badge, Button, Time, useAction } from "../ui";
import { makeTeam, resume, showWindow, sketch, useLets } from "./actions";

export function Windows(props: CardProps) {
  const lets = useLets(props);
  const asking = useAction(() => sketch(props));
  if (!lets) return null;
  const others = lets.saved.filter(({ own }) => !own);
  const own = lets.saved.filter(({ own }) => own);
  return (
    <div className="scroll pad sections">
      <Section title="Open windows">
        {lets.windows.length === 0 && (
          <p className="muted">
            None. Type <code className="mono">/lets graph</code> in the chat to open one.
          </p>
        )}
        {lets.windows.map(({ id, title, unread, shown }) => (
          <div key={id} className="row">
            <AppWindow className="muted" aria-hidden />
            <span className="truncate">{title}</span>
            <span className="grow hint truncate">{!shown && "No browser shows it"}</span>
            {unread > 0 && <Badge tone="accent">{unread} unread</Badge>}
            <Button size="small" aria-label={`Open ${title}`} onClick={() => showWindow(props, id)}>
              Open
            </Button>
          </div>
        ))}
        <div>
          <Button size="small" icon={PenTool} busy={asking.running} onClick={() => asking.run()}>
            Sketch with this chat
          </Button>
        </div>
      </Section>
      {lets.plan && <Plan {...props} plan={lets.plan} />}
      <Section title="Saved sessions">
        {own.length === 0 && <p className="muted">None yet. A window’s “Send to Claude” button saves one.</p>}
        <Sessions {...props} sessions={own} />
      </Section>
      {others.length > 0 && (
        <Section title="Saved by other chats in this folder">
          <Sessions {...props} sessions={others} />
        </Section>
      )}
    </div>
  );
}

function Plan({ plan, ...props }: CardProps & { plan: LetsPlan }) {
  return (
    <Section title="Plan">
      {plan.waves.flatMap((wave, index) =>
        wave.map(({ id, title, model, effort }) => (
          <div key={id} className="row">
            <Badge>Wave {index + 1}</Badge>
            <span className="grow truncate">{title}</span>
            <span className="hint">{[model, effort].filter(Boolean).join(", ")}</span>
          </div>
        )),
      )}
      <div>
        <Button size="small" icon={Users} onClick={() => makeTeam(props, plan)}>
          Make a team of it…
        </Button>
      </div>
    </Section>
  );
}

function Sessions({ sessions, ...props }: CardProps & { sessions: LetsSession[] }) {
  return sessions.map((session) => (
    <div key={`${session.unique}/${session.id}`} className="row">
      <Badge>{session.unique}</Badge>
      <span className="grow truncate" data-tip={session.title}>
        {session.title}
      </span>
      <span className="hint">{session.at > 0 && <Time at={session.at} />}</span>
      <Button size="small" aria-label={`Resume ${session.title}`} onClick={() => resume(props, session)}>
        Resume
      </Button>
    </div>
  ));
}
