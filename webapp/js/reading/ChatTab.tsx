/** A chat's own conversation, with a line for what it is doing now. */
import { useState } from "react";
import type { ChatView } from "../generated/core";
import { useTopic, useTopicProblem } from "../link";
import { type CardProps, useNavigation } from "../shell";
import { Dot, Time, useStatesKnown } from "../ui";
import { Log } from "./Log";
import { useSummaries } from "./summaries";

export function ChatTab({ card }: CardProps) {
  const anchor = useNavigation((at) => at.anchor);
  return <Conversation key={`${card.id} ${anchor?.id}`} chat={card.chat} target={anchor} />;
}

function Conversation({ chat, target }: { chat: ChatView; target: { id: string } | null }) {
  const [around, setAround] = useState(target?.id ?? null);
  const args = { session: chat.session, around };
  const log = useTopic("chat_log", args, { keepPrevious: true });
  const problem = useTopicProblem("chat_log", args);
  const summaries = useSummaries(chat.session);
  return (
    <Log
      summaries={summaries}
      log={log}
      problem={problem}
      around={around}
      onAround={setAround}
      target={target}
    >
      <Now chat={chat} />
    </Log>
  );
}

function Now({ chat }: { chat: ChatView }) {
  const waiting = chat.state === "waiting";
  if (!useStatesKnown() || !(waiting || chat.state === "working")) return null;
  return (
    <p className="log-now row" data-now={chat.state}>
      <Dot tone={waiting ? "needs" : "good"} />
      <span className="grow truncate">{chat.detail}</span>
      {chat.since && <Time at={chat.since} format="short" />}
    </p>
  );
}
