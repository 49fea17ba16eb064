/** One entry of a conversation. */
import { memo } from "react";
import type { ChatEntry, Summary } from "../generated/core";
import { Badge, Time } from "../ui";
import { Call, Fold } from "./Call";
import { Images } from "./Images";
import { useLoaded } from "./loaded";
import { Reply } from "./Reply";
import { Text } from "./Text";

const SPOKEN = new Set<ChatEntry["kind"]>([
  "prompt",
  "command",
  "reply",
  "peer",
  "question",
  "plan",
  "error",
]);

interface EntryProps {
  entry: ChatEntry;
  /** It is what was searched for. */
  marked: boolean;
  summary?: Summary;
}

export const Entry = memo(function Entry({ entry, marked, summary }: EntryProps) {
  return (
    <div
      className="entry"
      data-entry={entry.id}
      data-message={SPOKEN.has(entry.kind) ? entry.id : undefined}
      data-kind={entry.kind}
      data-state={entry.state ?? entry.queued ?? undefined}
      data-anchor={marked || undefined}
    >
      {entry.state ? (
        <Call entry={entry} />
      ) : entry.kind === "reply" ? (
        <Reply entry={entry} summary={marked ? undefined : summary} />
      ) : (
        <Said entry={entry} />
      )}
    </div>
  );
}, unchanged);

/** Each stretch arrives as new objects. What an entry's own objects hold follows from its id and state. */
function unchanged(before: EntryProps, after: EntryProps): boolean {
  const fields = ["id", "at", "text", "state", "final", "queued"] as const;
  return (
    before.marked === after.marked &&
    before.summary === after.summary &&
    before.entry.line?.path === after.entry.line?.path &&
    fields.every((field) => before.entry[field] === after.entry[field])
  );
}

function Said({ entry }: { entry: ChatEntry }) {
  const { kind, label, text, at, queued, line } = entry;
  const time = at > 0 && <Time at={at} format="clock" />;
  switch (kind) {
    case "mark":
      return text ? (
        <Fold summary={<span className="truncate">{label}</span>}>
          <Text entry={entry} />
        </Fold>
      ) : (
        <p className="entry-rule">{label}</p>
      );
    case "output":
      return text.includes("\n") || text.length > 120 ? (
        <Fold summary={<span className="truncate mono">{text.slice(0, 120)}</span>}>
          <div className="mono">
            <Text entry={entry} plain />
          </div>
        </Fold>
      ) : (
        <p className="verbatim mono muted">{text}</p>
      );
    case "error":
      return <Text entry={entry} plain />;
    case "peer":
      return (
        <div className="entry-bubble">
          <div className="entry-byline row">
            <b className="truncate">From {label || "another chat"}</b>
            {time}
          </div>
          <Text entry={entry} />
        </div>
      );
    default:
      return (
        <>
          <div className="entry-bubble">
            {entry.images > 0 && line && <Pasted line={line} />}
            {text && <Text entry={entry} plain />}
          </div>
          <div className="entry-byline row">
            {label && <span>{label}</span>}
            {queued && (
              <Badge tone={queued === "waiting" ? "accent" : "neutral"}>
                {queued === "waiting" ? "Queued" : "Queued, then read mid-turn"}
              </Badge>
            )}
            {time}
          </div>
        </>
      );
  }
}

function Pasted({ line }: { line: NonNullable<ChatEntry["line"]> }) {
  const { value, problem } = useLoaded("pasted_images", { line });
  if (problem || value?.length === 0) return <p className="muted">[An image that cannot be shown now]</p>;
  return <Images urls={value ?? []} label="Pasted image" />;
}
