/** A conversation of any length. Only the entries near the view are in the page. */
import { ArrowDown, MessageSquare } from "lucide-react";
import { type ReactNode, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { ChatLog, Summary } from "../generated/core";
import { useLink } from "../link";
import { Button, Empty, Problem, Spinner } from "../ui";
import { Entry } from "./Entry";
import { isAtEnd, placeIn, usePlace } from "./place";
import "./reading.css";

/** More is asked for once the first entry in view is this near the start or the end of what is here. */
const MARGINS = { before: 35, after: 55 };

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
  const scroller = useRef<HTMLDivElement>(null);
  const place = usePlace(scroller);
  const [marked, setMarked] = useState<string | null>(null);
  const seeking = useRef(Boolean(around));

  // One that opens around an entry goes there first.
  useLayoutEffect(() => {
    if (!seeking.current || !log || log.loading) return;
    seeking.current = false;
    setMarked(log.anchor);
    if (!log.anchor) return onAround(null);
    place.hold({ id: log.anchor, top: 80 });
    place.restore();
  });

  function look() {
    const element = scroller.current;
    if (!element || seeking.current) return;
    const here = isAtEnd(element) && !later ? null : placeIn(element);
    place.hold(here);
    if (!here) return onAround(null);
    const index = entries.findIndex(({ id }) => id === here.id);
    const short = (earlier && index < MARGINS.before) || (later && entries.length - index < MARGINS.after);
    if (live && (around === null || short)) onAround(here.id);
  }

  // The user may have got to the edge of what was here while more was being read.
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each stretch
  useEffect(() => {
    if (around) look();
  }, [log]);

  function toNewest() {
    place.hold(null);
    onAround(null);
    scroller.current?.focus();
  }

  /** What is opened stays where it is, even at the end. */
  function holdStill({ target: clicked }: React.MouseEvent) {
    const element = scroller.current;
    if (!element || !(clicked as Element).closest("[aria-expanded=false]")) return;
    place.hold(placeIn(element));
    requestAnimationFrame(look);
  }

  return (
    <div className="log">
      <div
        className="log-scroller"
        ref={scroller}
        role="log"
        aria-label="Conversation"
        aria-live={around ? "off" : "polite"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={() => place.moved() && look()}
        onClickCapture={holdStill}
      >
        <div className="log-entries">
          {earlier && entries.length > 0 && (
            <p className="log-edge">
              {live ? "Reading earlier messages…" : "Earlier messages are not kept here."}
            </p>
          )}
          {entries.map((entry) => (
            <Entry
              key={entry.id}
              entry={entry}
              marked={entry.id === marked}
              summary={summaries?.[entry.id]}
            />
          ))}
          {entries.length === 0 && !problem && !log?.problem && <Nothing log={log} />}
          <Problem>{problem ?? log?.problem}</Problem>
          {!later && children}
        </div>
      </div>
      {around && (
        <Button className="log-newest" size="small" icon={ArrowDown} onClick={toNewest}>
          Newest
        </Button>
      )}
    </div>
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
