import {
  ArrowLeftRight,
  ArrowRight,
  CircleAlert,
  CirclePause,
  Clock,
  type LucideIcon,
  MessageSquare,
  Unplug,
} from "lucide-react";
import type { Way } from "../canvas/links";
import type { ArrowView, BoardView } from "../generated/core";
import { useTopicPart } from "../link";
import { bringIntoView, selectPair, useNavigation } from "../shell";
import { focusDetails } from "../shell/focus";
import { Slot } from "../shell/Slot";
import { plural } from "../ui";
import "./arrows.css";

/** The states worth a word. A healthy arrow shows only its reason. */
const UNSETTLED: Partial<Record<ArrowView["state"], { word: string; icon: LucideIcon }>> = {
  sending: { word: "Sending", icon: Clock },
  queued: { word: "Queued", icon: Clock },
  held: { word: "Held", icon: CirclePause },
  failed: { word: "Failed", icon: CircleAlert },
  ended: { word: "Ended", icon: Unplug },
};

/** What a label shows, so that it is not drawn again as its chats work. */
function labelFacts(view: BoardView | null, way: Way) {
  const [source, target] = [view?.cards[way.source], view?.cards[way.target]];
  return {
    arrow: view?.arrows[way.arrow ?? ""] ?? null,
    sessions: `${source?.chat.session}>${target?.chat.session}`,
    names: `${source?.title} to ${target?.title}`,
  };
}

type Facts = ReturnType<typeof labelFacts>;
const sameFacts = (a: Facts, b: Facts) =>
  a.arrow === b.arrow && a.sessions === b.sessions && a.names === b.names;

interface ArrowLabelProps {
  board: string;
  way: Way;
  heading: number;
  /** The lower label of a two-way link. The upper one carries the count that they share. */
  second: boolean;
  faintCount?: number;
}

export function ArrowLabel({ board, way, heading, second, faintCount = 0 }: ArrowLabelProps) {
  const { source, target } = way;
  const facts = useTopicPart("board", { board }, (view) => labelFacts(view, way), sameFacts);
  const open = useNavigation(({ pair }) => pair?.[0] === source && pair[1] === target);
  if (!facts) return null;
  const { arrow, sessions, names } = facts;
  const count = arrow?.count ?? faintCount;
  const alert = arrow?.alerts[0];
  const state = arrow && UNSETTLED[arrow.state];
  const Icon = state?.icon ?? (alert ? CircleAlert : arrow ? ArrowRight : ArrowLeftRight);
  const rotate = Icon === ArrowRight ? `${Math.round(heading / 45) * 45}deg` : undefined;
  const summary = [
    names,
    arrow ? arrow.reason : "No arrow is drawn",
    state?.word,
    arrow?.problem,
    alert?.text,
    plural(count, "message"),
  ].filter(Boolean);

  return (
    <button
      type="button"
      className="arrow-label"
      {...(arrow ? { "data-arrow": sessions, "data-state": arrow.state } : { "data-faint-arrow": sessions })}
      data-alert={alert && ""}
      data-tip={summary.join("\n")}
      aria-description={summary.slice(1).join(". ")}
      aria-current={open || undefined}
      onFocus={(event) => event.target.matches(":focus-visible") && bringIntoView([source, target])}
      onClick={(event) => {
        event.stopPropagation();
        selectPair(source, target);
        if (event.detail === 0) focusDetails();
      }}
    >
      <Icon role="img" aria-label={names} style={{ rotate }} data-plain={rotate && ""} />
      {state && <span className="arrow-word truncate">{state.word}</span>}
      {arrow?.reason && !state && <span className="arrow-reason truncate">{arrow.reason}</span>}
      {count > 0 && !second && (
        <span className="arrow-count">
          <MessageSquare aria-hidden />
          {count}
        </span>
      )}
      <Slot name="ArrowLabel" props={{ board, source, target, arrow }} />
    </button>
  );
}
