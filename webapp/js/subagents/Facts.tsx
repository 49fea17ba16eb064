import type { Steps, Subagent } from "../generated/core";
import type { CardProps } from "../shell";
import { Dot, Time, useStatesKnown } from "../ui";
import { STATES } from "./state";

export interface AgentProps extends CardProps {
  agent: Subagent;
}

const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Its name and state, and then its figures. */
export function Facts({ agent, steps }: { agent: Subagent; steps?: Steps }) {
  const known = useStatesKnown() || agent.state !== "running";
  const { word, tone } = known ? STATES[agent.state] : { word: "Unknown", tone: "hollow" as const };
  const tokens = agent.tokens ?? steps?.tokens;
  const facts = [
    agent.type,
    agent.phase && `Phase: ${agent.phase}`,
    steps?.model ?? agent.model,
    agent.took !== null && duration(agent.took),
    tokens && `${COMPACT.format(tokens)} tokens`,
  ];
  return (
    <>
      <span className="row">
        <b className="grow truncate">{agent.title}</b>
        <span className="state" data-tone={tone}>
          <Dot tone={tone} />
          {word}
        </span>
      </span>
      <span className="row hint">
        <span className="grow">{facts.filter(Boolean).join(" · ")}</span>
        {agent.started && <Time at={agent.started} />}
      </span>
    </>
  );
}
