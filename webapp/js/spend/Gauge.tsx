/** How full a chat's context is. */
import { Gauge as Dial } from "lucide-react";
import { CompactButton, HandOffButton } from "../agents";
import type { ContextGauge } from "../generated/core";
import { useTopicPart } from "../link";
import { type CardProps, useReadOnly } from "../shell";
import { exact, short } from "./words";

export function useGauge({ board, card }: CardProps): ContextGauge | undefined {
  return useTopicPart("context_gauges", { board }, (gauges) => gauges[card.id]);
}

const percentOf = (tokens: number, window: number) => Math.min(100, Math.round((100 * tokens) / window));

export function describeGauge({ tokens, window }: ContextGauge): string {
  return window
    ? `${exact(tokens)} of ${exact(window)} tokens (${percentOf(tokens, window)}%)`
    : `${exact(tokens)} tokens, in a window of unknown size`;
}

export function Gauge(props: CardProps) {
  const gauge = useGauge(props);
  if (!gauge) return null;
  const { tokens, window, filling } = gauge;
  const said = `Context: ${describeGauge(gauge)}`;
  return (
    <span className="gauge" data-filling={filling || undefined} data-tip={said} role="img" aria-label={said}>
      {window ? (
        <svg className="gauge-ring" viewBox="0 0 14 14" aria-hidden="true">
          <circle cx="7" cy="7" r="5.5" />
          <circle
            cx="7"
            cy="7"
            r="5.5"
            pathLength={100}
            strokeDasharray={`${percentOf(tokens, window)} 100`}
          />
        </svg>
      ) : (
        <Dial aria-hidden />
      )}
      {window ? `${percentOf(tokens, window)}%` : short(tokens)}
    </span>
  );
}

/** The two ways to make room, once there is little left. */
export function MakeRoom(props: CardProps) {
  const gauge = useGauge(props);
  if (useReadOnly() || !gauge?.filling) return null;
  return (
    <div className="make-room row nodrag">
      <span className="grow truncate muted">{gauge.window ? "Nearly full" : "Long context"}</span>
      <CompactButton {...props} />
      <HandOffButton {...props} />
    </div>
  );
}
