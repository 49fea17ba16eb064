/** All of the board's messages in order. Stepping through them lights each one's arrow. */
import { ArrowRight, ChartNoAxesGantt, ChevronDown, ChevronsDown, ChevronsUp, ChevronUp } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef, useState } from "react";
import { Virtuoso, type VirtuosoHandle } from "react-virtuoso";
import type { Moment } from "../generated/core";
import { useTopic, useTopicProblem } from "../link";
import {
  type BoardProps,
  bringIntoView,
  clearSelection,
  lightArrow,
  selectPair,
  useCard,
  useNavigation,
} from "../shell";
import { Badge, Empty, IconButton, Problem, plural, Time } from "../ui";
import "./timeline.css";

const PREVIEW = 400;

const keyOf = ({ id, target }: Moment) => `${id} ${target}`;

export function Timeline({ board }: BoardProps) {
  const timeline = useTopic("timeline", { board });
  const problem = useTopicProblem("timeline", { board });
  if (!timeline) return <Problem>{problem}</Problem>;
  if (timeline.moments.length > 0) return <Moments key={board} board={board} {...timeline} />;
  return (
    <Empty icon={ChartNoAxesGantt} title={timeline.complete ? "No messages yet" : "Looking through history…"}>
      What the board’s chats send each other is listed here, in order.
    </Empty>
  );
}

function Moments({ board, moments, complete }: BoardProps & { moments: Moment[]; complete: boolean }) {
  const [chosen, setChosen] = useState<string>();
  const list = useRef<VirtuosoHandle>(null);
  const current = moments.findIndex((moment) => keyOf(moment) === chosen);
  const last = moments.length - 1;
  useEffect(() => () => lightArrow(null), []);

  // History can arrive before the list has first settled at its end, and the list would not follow that.
  const [untouched, setUntouched] = useState(true);
  const touch = () => setUntouched(false);
  const following = untouched && current < 0;
  useEffect(() => {
    if (following) list.current?.scrollToIndex({ index: last, align: "end" });
  }, [following, last]);

  /** An open conversation follows the steps. */
  function stepTo(index: number, open = useNavigation.getState().pair !== null) {
    const moment = moments[index];
    if (!moment) return;
    const { id, source, target } = moment;
    setChosen(keyOf(moment));
    list.current?.scrollIntoView({ index });
    lightArrow([source, target]);
    if (open) return selectPair(source, target, { anchor: id });
    clearSelection(); // a selected card lights all of its arrows
    bringIntoView([source, target]);
  }

  const steps = [
    { key: "Home", label: "First message", icon: ChevronsUp, to: 0 },
    { key: "ArrowUp", label: "Previous message", icon: ChevronUp, to: current < 0 ? last : current - 1 },
    { key: "ArrowDown", label: "Next message", icon: ChevronDown, to: current + 1 },
    { key: "End", label: "Last message", icon: ChevronsDown, to: last },
  ];
  function onKeyDown(event: KeyboardEvent) {
    const step = steps.find(({ key }) => key === event.key);
    const opens = event.key === "Enter" && !(event.target instanceof HTMLButtonElement);
    if (!step && !opens) return;
    event.preventDefault();
    event.stopPropagation();
    if (step) stepTo(step.to);
    else stepTo(current, true);
  }

  return (
    <>
      <div className="timeline-steps row tight" role="toolbar" aria-label="Steps" onKeyDown={onKeyDown}>
        <span className="grow hint truncate" role="status">
          {current < 0 ? plural(moments.length, "message") : `${current + 1} of ${moments.length}`}
          {!complete && ", so far"}
        </span>
        {steps.map(({ label, icon, to }) => (
          <IconButton
            key={label}
            icon={icon}
            label={label}
            disabledReason={
              (to === current || !moments[to]) && `This is the ${to > 0 ? "last" : "first"} message.`
            }
            onClick={() => stepTo(to)}
          />
        ))}
      </div>
      <Virtuoso
        ref={list}
        className="grow timeline"
        role="listbox"
        aria-label="All messages"
        aria-activedescendant={current < 0 ? undefined : `moment-${current}`}
        onKeyDown={onKeyDown}
        onWheel={touch}
        onPointerDown={touch}
        data={moments}
        initialTopMostItemIndex={{ index: "LAST", align: "end" }}
        followOutput={current < 0}
        computeItemKey={(_, moment) => keyOf(moment)}
        itemContent={(index, moment) => (
          // biome-ignore lint/a11y/useFocusableInteractive lint/a11y/useKeyWithClickEvents: the list has the keyboard
          <div
            id={`moment-${index}`}
            className="moment"
            role="option"
            aria-selected={index === current}
            data-moment={moment.id}
            onClick={() => stepTo(index, true)}
          >
            <Summary board={board} moment={moment} />
          </div>
        )}
      />
    </>
  );
}

function Summary({ board, moment: { id, at, source, target, state } }: BoardProps & { moment: Moment }) {
  const text = useTopic("message_text", { board, source, target, id });
  return (
    <>
      <div className="row moment-head">
        <b className="truncate">{useCard(board, source)?.title}</b>
        <ArrowRight className="muted" role="img" aria-label="to" />
        <b className="truncate">{useCard(board, target)?.title}</b>
        <span className="moment-end row hint">
          {["failed", "refused"].includes(state) && <Badge tone="danger">Not delivered</Badge>}
          <Time at={at} format="clock" />
        </span>
      </div>
      <p className="moment-text muted">{text?.slice(0, PREVIEW) ?? "Reading…"}</p>
    </>
  );
}
