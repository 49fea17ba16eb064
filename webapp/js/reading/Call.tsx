/** A tool call: one line that opens to its input and output. Questions and plans show whole. */
import { Check, ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Asked, ChatEntry, ToolPart } from "../generated/core";
import { Badge, Code, Dot, Problem, plural, type Tone } from "../ui";
import { Images } from "./Images";
import { useLoaded } from "./loaded";
import { Text } from "./Text";

const BADGES: Partial<Record<string, [word: string, tone: Tone]>> = {
  waiting: ["Needs you", "needs"],
  asking: ["Needs you", "needs"],
  failed: ["Failed", "danger"],
  declined: ["Declined", "neutral"],
};
const LONGEST_DIFF = 2000;

/** A line that opens. Its children are drawn only while it is open. */
export function Fold({
  summary,
  open,
  children,
}: {
  summary: ReactNode;
  open?: boolean;
  children: ReactNode;
}) {
  const [chosen, setChosen] = useState<boolean>();
  const shown = chosen ?? open ?? false;
  return (
    <>
      <button type="button" className="fold" aria-expanded={shown} onClick={() => setChosen(!shown)}>
        <ChevronRight aria-hidden />
        {summary}
      </button>
      {shown && <div className="fold-body">{children}</div>}
    </>
  );
}

export function Call({ entry }: { entry: ChatEntry }) {
  const { kind, state, label, text, questions, answers } = entry;
  const badge = BADGES[state ?? ""];
  const title = { question: "Question", plan: "Plan" }[kind as string];
  const summary = (
    <>
      <b>{title ?? label}</b>
      <span className="grow truncate">{title ? "" : text}</span>
      {state === "running" && <Dot tone="good" />}
      {kind === "plan" && state === "done" && <Badge tone="good">Approved</Badge>}
      {badge && <Badge tone={badge[1]}>{badge[0]}</Badge>}
    </>
  );
  return (
    <Fold summary={summary} open={state === "asking" || (title !== undefined && state !== "waiting")}>
      {kind === "tool" && <Detail entry={entry} />}
      {kind === "plan" && <Text entry={entry} />}
      {questions.map((asked) => (
        <Question key={asked.question} asked={asked} answer={answers[asked.question]} />
      ))}
    </Fold>
  );
}

function Question({ asked, answer }: { asked: Asked; answer?: string }) {
  const picked = (label: string) => `, ${answer}, `.includes(`, ${label}, `);
  return (
    <div className="stack tight">
      <p className="verbatim">{asked.question}</p>
      <ul className="plain-list stack tight">
        {asked.options.map(({ label, description }) => (
          <li key={label} className="entry-option" data-picked={(answer && picked(label)) || undefined}>
            <b>{label}</b> <span className="muted">{description}</span>
          </li>
        ))}
      </ul>
      {answer && (
        <p className="row">
          <Check aria-hidden />
          <span className="verbatim">You answered: {answer}</span>
        </p>
      )}
    </div>
  );
}

function Detail({ entry: { line, call, result } }: { entry: ChatEntry }) {
  const { value, problem } = useLoaded("tool_detail", line && { line, call: call ?? "", result });
  if (!value) return problem ? <Problem>{problem}</Problem> : <p className="muted">Reading…</p>;
  return (
    <>
      {value.parts.map((part) => (
        <Part key={part.name} part={part} />
      ))}
      {value.images.length > 0 && <Images urls={value.images} label="Image from the tool" />}
    </>
  );
}

function Part({ part: { name, text, language, left_out } }: { part: ToolPart }) {
  const lines = text.split("\n");
  if (lines.length === 1 && text.length < 80 && language !== "bash" && language !== "diff") {
    return (
      <p className="verbatim small">
        <span className="muted">{name}</span> <code>{text}</code>
      </p>
    );
  }
  return (
    <div>
      <p className="muted small">{name}</p>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <div className="tool-part" tabIndex={0}>
        {language === "diff" && lines.length < LONGEST_DIFF ? (
          <pre className="diff">
            {lines.map((line, index) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: they never move
              <span key={index} data-sign={line[0]}>
                {line || " "}
              </span>
            ))}
          </pre>
        ) : (
          <Code text={text} language={language} />
        )}
      </div>
      {left_out > 0 && <p className="muted small">and {plural(left_out, "more character")}</p>}
    </div>
  );
}
