/** One of Claude's replies: whole at first, and as its TL;DR once there is one. */
import { useState } from "react";
import type { ChatEntry, Summary } from "../generated/core";
import { act } from "../link";
import { attempt } from "../shell";
import { Button, CopyButton, Markdown, Time } from "../ui";
import { Text } from "./Text";

export function Reply({ entry, summary }: { entry: ChatEntry; summary?: Summary }) {
  const [whole, setWhole] = useState(false);
  const short = summary?.text;
  return (
    <>
      {short && (
        <div className="entry-summary" data-summary>
          <p className="heading">TL;DR</p>
          <Markdown text={short} />
          <button type="button" aria-expanded={whole} onClick={() => setWhole(!whole)}>
            {whole ? "Hide the full reply" : "Show the full reply"}
          </button>
        </div>
      )}
      <div hidden={Boolean(short) && !whole}>
        <Text entry={entry} />
      </div>
      {entry.final && (
        <div className="entry-byline row tight">
          {entry.at > 0 && <Time at={entry.at} format="clock" />}
          {!entry.clipped && <CopyButton text={entry.text} label="Copy this reply" />}
          {summary?.problem && (
            <>
              <span className="truncate" data-tip={summary.problem}>
                No TL;DR: {summary.problem}
              </span>
              <Button size="small" variant="ghost" onClick={() => attempt(act("retry_summaries", {}))}>
                Try again
              </Button>
            </>
          )}
        </div>
      )}
    </>
  );
}
