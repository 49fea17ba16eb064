/** All of a chat's subagents and workflows, or one of them with its transcript. */
import { ArrowLeft, Send } from "lucide-react";
import { useState } from "react";
import type { Steps, Subagent } from "../generated/core";
import { act, useTopic, useTopicProblem } from "../link";
import { Log } from "../reading/Log";
import { type CardProps, useAwayReason } from "../shell";
import {
  Button,
  Confirm,
  Dialog,
  Dot,
  Field,
  IconButton,
  showDialog,
  TextArea,
  Time,
  useDraft,
  useStatesKnown,
} from "../ui";
import { isWorkflow, STATES, useOpened } from "./state";
import "./subagents.css";

interface AgentProps extends CardProps {
  agent: Subagent;
}

const PAGE = 50;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumFractionDigits: 1 });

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

function duration(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 60) return `${seconds}s`;
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes}m ${seconds % 60}s` : `${Math.floor(minutes / 60)}h ${minutes % 60}m`;
}

/** Its name and state, and then its figures. */
function Facts({ agent, steps }: { agent: Subagent; steps?: Steps }) {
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
  const to = agent.state === "running" ? "stop" : "resume";
  const ask = () =>
    showDialog(
      <Confirm
        title={`Ask ${card.title} to ${to} “${agent.title}”?`}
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
        {agent.state !== "done" && (
          <Button size="small" disabledReason={away} onClick={ask}>
            Ask to {to}
          </Button>
        )}
      </div>
    </div>
  );
}

function Opened(props: AgentProps) {
  const { card, agent } = props;
  const away = useAwayReason();
  const [around, setAround] = useState<string | null>(null);
  const which = { session: card.chat.session, id: agent.id };
  const steps = useTopic("subagent_steps", which);
  const log = useTopic("subagent_log", { ...which, around }, { keepPrevious: true });
  const problem = useTopicProblem("subagent_log", { ...which, around });
  const missing = log && !log.loading && log.entries.length === 0 && agent.state !== "running";
  return (
    <>
      <div className="subagent-head row">
        <IconButton
          icon={ArrowLeft}
          label="All subagents"
          autoFocus
          onClick={() => useOpened.setState({ id: null })}
        />
        <div className="grow stack tight">
          <Facts agent={agent} steps={steps} />
        </div>
        {!agent.workflow && (
          <IconButton
            icon={Send}
            label="Pass it a message"
            disabledReason={away}
            onClick={() => showDialog(<Tell {...props} />)}
          />
        )}
      </div>
      {missing ? (
        <div className="scroll pad stack">
          <p className="muted">{away ?? "Its own transcript is not on this machine."}</p>
          <p className="verbatim">{agent.task}</p>
        </div>
      ) : (
        <Log log={log} problem={problem} around={around} onAround={setAround} />
      )}
    </>
  );
}

function Tell({ board, card, agent }: AgentProps) {
  const [text, setText, forget] = useDraft(`subagent.${agent.id}`, "");
  async function run() {
    await act("ask_about_subagent", { board, card: card.id, id: agent.id, to: "tell", text });
    forget();
  }
  return (
    <Dialog
      title={`Pass a message to “${agent.title}”`}
      description={`Only ${card.title} can reach its subagents, so it is asked to pass this on word for word.`}
      submit={{
        label: "Ask it to pass this on",
        run,
        disabledReason: !text.trim() && "Write a message first.",
      }}
    >
      <Field label="Text">
        <TextArea autoFocus rows={4} value={text} onValue={setText} />
      </Field>
    </Dialog>
  );
}
