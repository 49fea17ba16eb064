/** A stretch of a conversation of any length. It asks for another as the reader nears its edge. */
import { ArrowDown } from "lucide-react";
import { type MouseEvent, type ReactNode, useEffect, useLayoutEffect, useRef } from "react";
import { Button } from "./Button";
import { isAtEnd, placeIn, usePlace } from "./place";
import "./stretch.css";

/** More is asked for once the first entry in view is this near the start or the end of what is here. */
const MARGINS = { before: 35, after: 55 };
const GOAL_TOP = 80;

interface StretchProps {
  label: string;
  /** What `children` draw, each marked with `data-entry`. */
  entries: readonly { id: string }[];
  /** Whether there is more before and after them. */
  earlier: boolean;
  later: boolean;
  /** The entry that they were asked for around; null for the newest. */
  around: string | null;
  onAround: (id: string | null) => void;
  /** Each new object scrolls to that entry. It is "seeking" while the entry is on its way. */
  goal: { id: string } | "seeking" | null;
  children: ReactNode;
}

export function Stretch({ label, entries, earlier, later, around, onAround, goal, children }: StretchProps) {
  const scroller = useRef<HTMLDivElement>(null);
  const place = usePlace(scroller);

  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each goal
  useLayoutEffect(() => {
    if (!goal || goal === "seeking") return;
    place.hold({ id: goal.id, top: GOAL_TOP });
    place.restore();
  }, [goal]);

  function look() {
    const element = scroller.current;
    if (!element || goal === "seeking") return;
    const here = isAtEnd(element) && !later ? null : placeIn(element);
    place.hold(here);
    if (!here) return onAround(null);
    const index = entries.findIndex(({ id }) => id === here.id);
    const short = (earlier && index < MARGINS.before) || (later && entries.length - index < MARGINS.after);
    if (around === null || short) onAround(here.id);
  }

  // The user may have got to the edge of what was here while more was being read.
  // biome-ignore lint/correctness/useExhaustiveDependencies: once for each stretch
  useEffect(() => {
    if (around) look();
  }, [entries]);

  function toNewest() {
    place.hold(null);
    onAround(null);
    scroller.current?.focus();
  }

  /** What is opened stays where it is, even at the end. */
  function holdStill({ target: clicked }: MouseEvent) {
    const element = scroller.current;
    if (!element || !(clicked as Element).closest("[aria-expanded=false], summary")) return;
    place.hold(placeIn(element));
    requestAnimationFrame(look);
  }

  return (
    <div className="log">
      <div
        className="log-scroller"
        ref={scroller}
        role="log"
        aria-label={label}
        aria-live={around ? "off" : "polite"}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
        onScroll={() => place.moved() && look()}
        onClickCapture={holdStill}
      >
        {children}
      </div>
      {around && (
        <Button className="log-newest" size="small" icon={ArrowDown} onClick={toNewest}>
          Newest
        </Button>
      )}
    </div>
  );
}
