/** A chat's own conversation, with a line for what it is doing now. */
import { useMemo, useState } from "react";
import type { ChatEntry, ChatView } from "../generated/core";
import { useTopic, useTopicPart, useTopicProblem } from "../link";
import { type CardProps, useNavigation, useReadOnly } from "../shell";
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

function Conversation({ board, card: { id, chat }, start }: CardProps & { start: string | null }) {
  const [around, setAround] = useState(start);
  const args = { session: chat.session, around };
  const log = useTopic("chat_log", args, { keepPrevious: true });
  const problem = useTopicProblem("chat_log", args);
  const summaries = useSummaries(chat.session);
  const outgoing = useTopicPart(
    "talk",
    useReadOnly() ? null : { board, cards: [id] },
    (talk) => talk.pending,
  );

  // What was sent from the board waits above the send box, and is not shown twice.
  const shown = useMemo(() => {
    const elsewhere = ({ queued, text }: ChatEntry) =>
      queued === "waiting" && outgoing?.some((said) => said.text && text.startsWith(said.text));
    return log?.entries.some(elsewhere) ? { ...log, entries: log.entries.filter((e) => !elsewhere(e)) } : log;
  }, [log, outgoing]);

  return (
    <Log log={shown} problem={problem} around={around} onAround={setAround} summaries={summaries}>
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
