/** How full a chat's context is. */
import type { ContextGauge } from "../generated/core";
import { useTopicPart } from "../link";
import type { CardProps } from "../shell";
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
      <svg viewBox="0 0 14 14" aria-hidden="true">
        <circle cx="7" cy="7" r="5.5" pathLength={100} strokeDasharray={window ? undefined : "8 4.5"} />
        {window && (
          <circle
            cx="7"
            cy="7"
            r="5.5"
            pathLength={100}
            strokeDasharray={`${percentOf(tokens, window)} 100`}
          />
        )}
      </svg>
      {window ? `${percentOf(tokens, window)}%` : short(tokens)}
    </span>
  );
}
