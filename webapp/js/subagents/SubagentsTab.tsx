import { useState } from "react";
import type { Subagent } from "../generated/core";
import { act, useTopic } from "../link";
import { type CardProps, useAwayReason } from "../shell";
import { Button, Confirm, showDialog } from "../ui";
import { type AgentProps, Facts } from "./Facts";
import { Opened } from "./Opened";
import { isWorkflow, useOpened } from "./state";
import "./subagents.css";

const PAGE = 50;

export function SubagentsTab(props: CardProps) {
  const { all = [], complete = true } = useTopic("subagents", { session: props.card.chat.session }) ?? {};
  const [limit, setLimit] = useState(PAGE);
  const id = useOpened((opened) => opened.id);
  const opened = all.find((agent) => agent.id === id);
  if (opened) return <Opened key={id} {...props} agent={opened} />;

  // Running ones first, then the newest. A workflow's agents stay under it.
  const groups = [...Map.groupBy(all, (agent) => agent.workflow ?? agent.id).values()].reverse();
  const running = (group: Subagent[]) => Number(group[0]?.state === "running");
  const listed = groups.sort((a, b) => running(b) - running(a)).flat();
  return (
    <div className="scroll subagents">
      <ul className="plain-list">
        {listed.slice(0, limit).map((agent) => (
          <li
            key={agent.id}
            data-subagent={agent.id}
            data-state={agent.state}
            data-nested={(agent.workflow && !isWorkflow(agent)) || undefined}
          >
            {isWorkflow(agent) ? <Workflow {...props} agent={agent} /> : <Row {...props} agent={agent} />}
          </li>
        ))}
      </ul>
      {listed.length > limit && (
        <Button size="small" variant="ghost" onClick={() => setLimit(limit + PAGE)}>
          Show more ({listed.length - limit})
        </Button>
      )}
      {!complete && <p className="hint pad">Looking through its history…</p>}
    </div>
  );
}

function Row({ card, agent }: AgentProps) {
  const running = agent.state === "running";
  const steps = useTopic("subagent_steps", running ? { session: card.chat.session, id: agent.id } : null);
  return (
    <button type="button" className="subagent" onClick={() => useOpened.setState({ id: agent.id })}>
      <Facts agent={agent} steps={steps} />
      {agent.task && <span className="truncate small">{agent.task.slice(0, 200)}</span>}
      {steps?.latest.map((step, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: steps can repeat
        <span key={index} className="subagent-step truncate">
          {step}
        </span>
      ))}
    </button>
  );
}

function Workflow({ board, card, agent }: AgentProps) {
  const away = useAwayReason();
  const to = agent.ask;
  const ask = () =>
    to &&
    showDialog(
      <Confirm
        title={`Ask “${card.title}” to ${to} “${agent.title}”?`}
        description="Only the chat can do that, so it gets a request from you, which costs it a turn."
        action={`Ask it to ${to}`}
        onConfirm={() => act("ask_about_subagent", { board, card: card.id, id: agent.id, to })}
      />,
    );
  return (
    <div className="subagent">
      <Facts agent={agent} />
      <div className="row">
        <span className="grow truncate small">{agent.task}</span>
        {to && (
          <Button size="small" disabledReason={away} onClick={ask}>
            Ask to {to}
          </Button>
        )}
      </div>
    </div>
  );
}
