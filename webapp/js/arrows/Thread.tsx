/** A conversation's entries. It opens at the newest, and only those near the view are in the page. */
import { MessagesSquare } from "lucide-react";
import { useDeferredValue, useState } from "react";
import { useTopic, useTopicProblem } from "../link";
import { type ExtraEntry, type PairProps, useNavigation } from "../shell";
import { features } from "../shell/Slot";
import { Button, Empty, Problem } from "../ui";
import { Stretch } from "../ui/Stretch";
import { MessageBubble, NoteBubble } from "./Entries";

const FIRST_PAINT = 5;
const OPENING = 20;
const READING = 240;

export function Thread(props: PairProps) {
  const { board, source, target } = props;
  const [{ limit, around }, ask] = useState({ limit: OPENING, around: null as string | null });
  const args = { board, source: source.id, target: target.id, limit, around };
  const conversation = useTopic("conversation", args, { keepPrevious: true });
  const answered = useTopic("conversation", args)?.complete;
  const problem = useTopicProblem("conversation", args);
  const { entries = [], earlier = 0, later = 0, complete = true } = conversation ?? {};

  // biome-ignore lint/correctness/useHookAtTopLevel: the list of features never changes
  const extras = features().flatMap((feature) => feature.useConversationEntries?.(props) ?? []);
  const anchor = useNavigation((at) => at.anchor);
  const titleOf = (id: string) => (id === source.id ? source : target).title;
  const rows: ExtraEntry[] = entries.map((entry) => {
    const anchored = entry.id === anchor?.id;
    const node =
      entry.type === "note" ? (
        <NoteBubble key={entry.id} board={board} note={entry} to={titleOf(entry.to)} anchored={anchored} />
      ) : (
        <MessageBubble
          key={entry.id}
          message={entry}
          from={titleOf(entry.sender)}
          side={entry.sender === source.id ? "left" : "right"}
          anchored={anchored}
        />
      );
    return { id: entry.id, at: entry.at, node };
  });
  const oldest = (earlier > 0 && entries[0]?.at) || 0;
  const newest = (later > 0 && entries.at(-1)?.at) || Number.POSITIVE_INFINITY;
  for (const extra of extras.filter(({ at }) => oldest <= at && at <= newest)) {
    rows.splice(rows.findLastIndex(({ at }) => at <= extra.at) + 1, 0, extra);
  }

  // A message to show is first asked for, unless it is here, and is reached once it or the answer has come.
  const [reached, setReached] = useState<typeof anchor>(null);
  if (anchor && anchor !== reached) {
    if (rows.some(({ id }) => id === anchor.id) || (around === anchor.id && answered)) setReached(anchor);
    else if (around !== anchor.id) ask({ limit: READING, around: anchor.id });
  }

  /** The core counts in messages, so any other row stands for the message nearest to it. */
  function moveTo(row: string | null) {
    const messages = entries.filter(({ type }) => type === "message");
    const time = rows.find(({ id }) => id === row)?.at ?? 0;
    const near =
      messages.find(({ id }) => id === row) ?? messages.find(({ at }) => at >= time) ?? messages.at(-1);
    const next = (row && near?.id) ?? null;
    if (next !== around) ask({ limit: READING, around: next });
  }

  // The newest few are painted first, and the rest follow without holding them up.
  const whole = useDeferredValue(conversation !== undefined, false) || anchor !== null;
  return (
    <Stretch
      label="Messages"
      entries={rows}
      earlier={earlier > 0}
      later={later > 0}
      around={around}
      onAround={moveTo}
      goal={anchor && anchor !== reached ? "seeking" : reached}
    >
      <div className="thread-entries">
        <div className="thread-top hint">
          {earlier > 0 && (
            <Button size="small" variant="ghost" onClick={() => moveTo(rows[0]?.id ?? null)}>
              Show earlier ({earlier})
            </Button>
          )}
          {earlier === 0 && !complete && "Looking through older history…"}
        </div>
        {(whole ? rows : rows.slice(-FIRST_PAINT)).map(({ id, node }) => (
          <div key={id} className="stack" data-entry={id}>
            {node}
          </div>
        ))}
        {conversation && complete && rows.length === 0 && (
          <Empty icon={MessagesSquare} title="Nothing sent yet">
            {props.arrow?.silent && "Neither has been told to start. "}What they send each other shows here as
            it happens.
          </Empty>
        )}
        <Problem>{problem}</Problem>
      </div>
    </Stretch>
  );
}
