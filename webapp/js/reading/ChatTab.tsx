/** A chat's own conversation, with a line for what it is doing now. */
import { useState } from "react";
import type { ChatView } from "../generated/core";
import { useTopic, useTopicProblem } from "../link";
import { type CardProps, useNavigation } from "../shell";
import { Dot, Time, useStatesKnown } from "../ui";
import { Log } from "./Log";
import { useSummaries } from "./summaries";

export function ChatTab(props: CardProps) {
  // Each request to show a message, even the same one again, opens the conversation afresh.
  const anchor = useNavigation((at) => at.anchor);
  const [request, setRequest] = useState({ anchor, serial: 0 });
  if (request.anchor !== anchor) setRequest({ anchor, serial: request.serial + 1 });
  return <Conversation key={`${props.card.id} ${request.serial}`} {...props} start={anchor?.id ?? null} />;
}

function Conversation({ card: { chat }, start }: CardProps & { start: string | null }) {
  const [around, setAround] = useState(start);
  const args = { session: chat.session, around };
  const log = useTopic("chat_log", args, { keepPrevious: true });
  const problem = useTopicProblem("chat_log", args);
  const summaries = useSummaries(chat.session);

  return (
    <Log log={log} problem={problem} around={around} onAround={setAround} summaries={summaries}>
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
