/** One subagent, with its transcript. */

import { ArrowLeft, Send } from "lucide-react";
import { useState } from "react";
import { act, useTopic, useTopicProblem } from "../link";
import { Log } from "../reading/Log";
import { useAwayReason } from "../shell";
import { Dialog, Field, IconButton, showDialog, TextArea, useDraft } from "../ui";
import { type AgentProps, Facts } from "./Facts";
import { useOpened } from "./state";

export function Opened(props: AgentProps) {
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
        {agent.ask === "tell" && (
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
