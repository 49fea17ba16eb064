import { useState } from "react";
import type { ChatEntry } from "../generated/core";
import { Button, Markdown, Problem } from "../ui";
import { useLoaded } from "./loaded";

/** An entry's text, and the button that reads the rest of a long one. */
export function Text({ entry, plain }: { entry: ChatEntry; plain?: boolean }) {
  const [whole, setWhole] = useState(false);
  const { id, line } = entry;
  const { value, problem } = useLoaded("whole_text", whole && line ? { line, id } : null);
  const text = value ?? entry.text;
  return (
    <>
      {plain ? <p className="verbatim">{text}</p> : <Markdown text={text} />}
      {entry.clipped && !value && (
        <Button size="small" onClick={() => setWhole(true)}>
          Show all
        </Button>
      )}
      <Problem>{problem}</Problem>
    </>
  );
}
