/** Messages between cards: faint arrows, what is unread, and the pulse as one passes. */
import { Mail, Pin } from "lucide-react";
import { useEffect } from "react";
import { useLooking } from "../attention/presence";
import type { Traffic } from "../generated/core";
import { act, useTopicPart, watchTopic } from "../link";
import {
  attempt,
  type BoardProps,
  type FaintArrow,
  type LabelProps,
  type PairProps,
  pulseArrow,
  useReadOnly,
} from "../shell";
import { Badge, Button, plural } from "../ui";
import { KINDS, useFlags } from "./flags";

/** An older message was found in history, and is not passing now. */
const PASSING = 10_000;

function useTraffic(board: string, one: string, other: string): Traffic | undefined {
  return useTopicPart("traffic", { board }, (all) => all[`${one}|${other}`] ?? all[`${other}|${one}`]);
}

export function useFaintArrows(board: string): FaintArrow[] | undefined {
  return useTopicPart(
    "traffic",
    { board },
    (all) => Object.values(all).filter(({ drawn }) => !drawn),
    (a, b) => a.length === b.length && a.every((traffic, index) => traffic === b[index]),
  );
}

export function Pulses({ board }: BoardProps) {
  useEffect(() => {
    let before: Record<string, Traffic> | undefined;
    return watchTopic("traffic", { board }, (all) => {
      for (const [id, { source, target, last }] of Object.entries(all)) {
        if (before && last > (before[id]?.last ?? 0) && Date.now() - last < PASSING)
          pulseArrow(source, target);
      }
      before = all;
    });
  }, [board]);
  return null;
}

/** The one thing most worth saying on a label. */
export function LabelMark({ board, source, target }: LabelProps) {
  const traffic = useTraffic(board, source, target);
  const [flag] = useFlags(board, source, target);
  const readOnly = useReadOnly();
  // A two-way link has two labels, and only one says it.
  const repeats = useTopicPart(
    "board",
    { board },
    (view) =>
      source > target && Boolean(view?.arrows[`${target}>${source}`] && view.arrows[`${source}>${target}`]),
  );
  if (repeats) return null;
  if (flag) {
    const { icon, word } = KINDS[flag.kind];
    return (
      <Badge
        className="badge label-mark"
        tone="danger"
        icon={icon}
        tip={flag.text}
        role="img"
        aria-label={word}
      />
    );
  }
  if (traffic?.unread) {
    const said = `${plural(traffic.unread, "message")} not yet read by its chat`;
    return (
      <Badge className="badge label-mark" icon={Mail} tip={said} role="img" aria-label={said}>
        {traffic.unread}
      </Badge>
    );
  }
  if (!traffic?.new || readOnly) return null;
  const said = `${plural(traffic.new, "message")} that you have not seen`;
  return <span className="dot" data-tone="accent" data-tip={said} role="img" aria-label={said} />;
}

/** Messages are seen once their conversation is open in front of the user. */
export function useMarkSeen({ board, source, target }: PairProps): void {
  const traffic = useTraffic(board, source.id, target.id);
  const readOnly = useReadOnly();
  const until = useLooking() && !readOnly && traffic?.new ? traffic.last : 0;
  useEffect(() => {
    if (until) attempt(act("mark_traffic_seen", { source: source.id, target: target.id, until }));
  }, [source.id, target.id, until]);
}

export function KeepButton({ board, source, target, arrow }: PairProps) {
  const traffic = useTraffic(board, source.id, target.id);
  if (useReadOnly() || arrow || !traffic) return null;
  const ends = { source: traffic.source, target: traffic.target };
  return (
    <Button
      size="small"
      icon={Pin}
      tip="Draw it for good. Neither chat is told."
      onClick={() =>
        attempt(act("connect", { board, ...ends, reason: "", source_note: null, target_note: null }))
      }
    >
      Keep this arrow
    </Button>
  );
}
