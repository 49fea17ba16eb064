/** A conversation's entries. It opens at the newest, and loads earlier ones as they are scrolled to. */
import { MessagesSquare } from "lucide-react";
import { Fragment, useDeferredValue, useEffect, useRef, useState } from "react";
import { useTopic, useTopicProblem } from "../link";
import { type ExtraEntry, type PairProps, useNavigation } from "../shell";
import { features } from "../shell/Slot";
import { Button, Empty, Problem } from "../ui";
import { MessageBubble, NoteBubble } from "./Entries";

const FIRST_PAINT = 5;
const FIRST_PAGE = 20;
const PAGE = 60;

export function Thread(props: PairProps) {
  const { board, source, target } = props;
  const [limit, setLimit] = useState(FIRST_PAGE);
  const args = { board, source: source.id, target: target.id, limit };
  const conversation = useTopic("conversation", args, { keepPrevious: true });
  const problem = useTopicProblem("conversation", args);
  // biome-ignore lint/correctness/useHookAtTopLevel: the list of features never changes
  const extras = features().flatMap((feature) => feature.useConversationEntries?.(props) ?? []);
  const scroller = useRef<HTMLDivElement>(null);
  const top = useRef<HTMLDivElement>(null);
  const { entries = [], earlier = 0, complete = true } = conversation ?? {};
  const loaded = entries.length;
  // The newest few are painted first, and the rest follow without holding them up.
  const whole = useDeferredValue(conversation !== undefined, false);

  useEffect(() => {
    if (earlier === 0 || !whole || !top.current) return;
    const observer = new IntersectionObserver(
      (seen) => seen.some((each) => each.isIntersecting) && setLimit((old) => Math.max(old, loaded + PAGE)),
      { root: scroller.current, rootMargin: "400px" },
    );
    observer.observe(top.current);
    return () => observer.disconnect();
  }, [earlier, loaded, whole]);

  const anchor = useNavigation((at) => at.anchor);
  const found = whole && entries.some(({ id }) => id === anchor?.id);
  useEffect(() => {
    if (anchor && whole && !found && earlier > 0) setLimit((old) => Math.max(old, 4 * loaded));
  }, [anchor, whole, found, earlier, loaded]);
  useEffect(() => {
    if (anchor && found)
      scroller.current?.querySelector("[data-anchor]")?.scrollIntoView({ block: "center" });
  }, [anchor, found]);

  const titleOf = (id: string) => (id === source.id ? source : target).title;
  const oldest = earlier > 0 ? (entries[0]?.at ?? 0) : 0;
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
  for (const extra of extras.filter(({ at }) => at >= oldest)) {
    rows.splice(rows.findLastIndex(({ at }) => at <= extra.at) + 1, 0, extra);
  }

  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="thread" ref={scroller} role="log" aria-label="Messages" tabIndex={0}>
      {conversation && complete && rows.length === 0 ? (
        <Empty icon={MessagesSquare} title="Nothing sent yet">
          {props.arrow?.silent && "Neither has been told to start. "}What they send each other shows here as
          it happens.
        </Empty>
      ) : (
        <div className="thread-entries">
          <div className="thread-top hint" ref={top}>
            {earlier > 0 && (
              <Button size="small" variant="ghost" onClick={() => setLimit(loaded + PAGE)}>
                Show earlier ({earlier})
              </Button>
            )}
            {earlier === 0 && !complete && "Looking through older history…"}
          </div>
          {(whole ? rows : rows.slice(-FIRST_PAINT)).map(({ id, node }) => (
            <Fragment key={id}>{node}</Fragment>
          ))}
          <Problem>{problem}</Problem>
        </div>
      )}
    </div>
  );
}
