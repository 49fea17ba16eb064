/** What the user and a chat said to each other, as a snapshot keeps it. */
import { memo, useEffect, useRef, useState } from "react";
import type { SavedChat, SavedLine } from "../generated/core";
import { useNavigation } from "../shell";
import { Button, Markdown, Time } from "../ui";

const PAGE = 60;

export const Line = memo(function Line({ line }: { line: SavedLine }) {
  const { id, at, role, who, text } = line;
  const anchor = useNavigation(({ anchor }) => (anchor?.id === id ? anchor : null));
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (anchor) element.current?.scrollIntoView({ block: "center" });
  }, [anchor]);
  const shared = { ref: element, "data-anchor": anchor ? true : undefined };
  if (role === "step")
    return (
      <div className="saved-step mono muted" {...shared}>
        {text}
      </div>
    );
  return (
    <div
      className="pair-message"
      data-message={id}
      data-side={role === "user" ? "right" : "left"}
      {...shared}
    >
      <div className="pair-byline row">
        <b className="truncate">{who}</b>
        <Time at={at} format="clock" />
      </div>
      <div className="pair-bubble">
        {role === "user" ? <p className="verbatim">{text}</p> : <Markdown text={text} />}
      </div>
    </div>
  );
});

/** A chat's own messages. It opens at the newest. */
export function OwnMessages({ chat: { lines, cut } }: { chat: SavedChat }) {
  const [limit, setLimit] = useState(PAGE);
  const anchored = useNavigation(({ anchor }) => lines.findIndex(({ id }) => id === anchor?.id));
  const earlier = Math.max(0, Math.min(lines.length - limit, anchored < 0 ? lines.length : anchored));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
    <div className="thread" role="log" aria-label="Messages" tabIndex={0}>
      <div className="thread-entries">
        <div className="thread-top hint">
          {earlier > 0 && (
            <Button size="small" variant="ghost" onClick={() => setLimit(lines.length - earlier + PAGE)}>
              Show earlier ({earlier})
            </Button>
          )}
          {earlier === 0 && cut && "Earlier messages are not in this snapshot."}
        </div>
        {lines.slice(earlier).map((line) => (
          <Line key={line.id} line={line} />
        ))}
      </div>
    </div>
  );
}
