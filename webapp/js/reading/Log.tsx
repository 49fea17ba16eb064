/** A conversation of any length. Only the entries near the view are in the page. */
import { MessageSquare } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ChatLog, Summary } from "../generated/core";
import { useLink } from "../link";
import { Empty, Problem, Spinner } from "../ui";
import { Stretch } from "../ui/Stretch";
import { Entry } from "./Entry";
import "./reading.css";

interface LogProps {
  log: ChatLog | undefined;
  problem?: string;
  /** The entry that `log` was asked for around; null for the newest. */
  around: string | null;
  onAround: (id: string | null) => void;
  /** TL;DRs, by entry. */
  summaries?: Record<string, Summary>;
  /** Drawn after the newest entry. */
  children?: ReactNode;
}

/** A stretch that is still being read takes the place only of one that was too. */
function useSteady(log: ChatLog | undefined): ChatLog | undefined {
  const [steady, setSteady] = useState(log);
  const next = log && (!log.loading || !steady || steady.loading) ? log : steady;
  if (next !== steady) setSteady(next);
  return next;
}

export function Log({ log: latest, problem, around, onAround, summaries, children }: LogProps) {
  const log = useSteady(latest);
  const { entries = [], earlier = false, later = false } = log ?? {};
  const live = useLink().state === "live";

  // One that opens around an entry goes there first.
  const [goal, setGoal] = useState<{ id: string } | "seeking" | null>(around ? "seeking" : null);
  if (goal === "seeking" && log && !log.loading) setGoal(log.anchor ? { id: log.anchor } : null);
  const marked = goal === "seeking" ? null : goal?.id;

  return (
    <Stretch
      label="Conversation"
      entries={entries}
      earlier={earlier}
      later={later}
      around={around}
      onAround={(id) => (live || id === null) && onAround(id)}
      goal={goal}
    >
      <div className="log-entries">
        {earlier && entries.length > 0 && (
          <p className="log-edge">
            {live ? "Reading earlier messages…" : "Earlier messages are not kept here."}
          </p>
        )}
        {entries.map((entry) => (
          <Entry key={entry.id} entry={entry} marked={entry.id === marked} summary={summaries?.[entry.id]} />
        ))}
        {entries.length === 0 && !problem && !log?.problem && <Nothing log={log} />}
        <Problem>{problem ?? log?.problem}</Problem>
        {!later && children}
      </div>
    </Stretch>
  );
}

function Nothing({ log }: { log: ChatLog | undefined }) {
  if (!log || log.loading) {
    return (
      <p className="log-edge">
        <Spinner />
      </p>
    );
  }
  return log.earlier ? (
    <Empty icon={MessageSquare} title="No messages are kept here">
      They show once talkboard runs again.
    </Empty>
  ) : (
    <Empty icon={MessageSquare} title="No messages yet">
      What is said in this chat shows here as it happens.
    </Empty>
  );
}
