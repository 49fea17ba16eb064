/** What a chat waits on, with the means to answer it. */
import { Fragment, useEffect, useState } from "react";
import type { OfferedQuestion, OpenRequest, Picked, Piece } from "../generated/core";
import { act, useTopic } from "../link";
import { attempt, type CardProps } from "../shell";
import { Button, Input, Problem, useAction } from "../ui";

/** A request that has just appeared cannot be allowed by a click that was meant for the one before. */
const ARMING_MS = 600;

const WORDS = {
  permission: { allow: "Allow once", deny: "Deny" },
  plan: { allow: "Approve the plan", deny: "Keep planning" },
  question: { allow: "Answer", deny: "Decline" },
};

const NOTHING: Required<Picked> = { options: [], other: "" };

/** Draws a list that never changes while it is shown. */
function each<T>(items: T[], draw: (item: T, at: number) => React.ReactNode) {
  // biome-ignore lint/suspicious/noArrayIndexKey: a request is fixed, so a position is an identity
  return items.map((item, at) => <Fragment key={at}>{draw(item, at)}</Fragment>);
}

function Whole({ pieces }: { pieces: Piece[] }) {
  return each(pieces, ({ text, unseen }) =>
    unseen ? (
      <mark className="unseen" data-tip="Characters that would be invisible">
        {text}
      </mark>
    ) : (
      text
    ),
  );
}

interface QuestionProps {
  question: OfferedQuestion;
  group: string;
  picked: Required<Picked>;
  onPick: (picked: Required<Picked>) => void;
}

function Question({ question, group, picked, onPick }: QuestionProps) {
  const { multiple } = question;
  function toggle(at: number, on: boolean) {
    const others = picked.options.filter((option) => option !== at);
    onPick(multiple ? { ...picked, options: on ? [...others, at] : others } : { options: [at], other: "" });
  }
  return (
    <fieldset className="stack tight">
      <legend className="verbatim">
        <Whole pieces={question.text} />
      </legend>
      {each(question.options, (option, at) => (
        <label className="request-option">
          <input
            type={multiple ? "checkbox" : "radio"}
            name={group}
            checked={picked.options.includes(at)}
            onChange={({ target }) => toggle(at, target.checked)}
          />
          <span className="verbatim grow">
            <Whole pieces={option.label} />{" "}
            <span className="hint">
              <Whole pieces={option.description} />
            </span>
            {option.preview.length > 0 && (
              <span className="request-value">
                <Whole pieces={option.preview} />
              </span>
            )}
          </span>
        </label>
      ))}
      <Input
        aria-label="Your own answer"
        placeholder="Or your own answer"
        value={picked.other}
        onValue={(other) => onPick({ options: multiple ? picked.options : [], other })}
      />
    </fieldset>
  );
}

function Title({ request }: { request: OpenRequest }) {
  const who = request.subagent ? `A subagent (${request.subagent})` : "It";
  if (request.kind === "question") return `${who} asks you`;
  if (request.kind === "plan") return `${who} has a plan for you to approve`;
  return (
    <>
      {who} wants to use <Whole pieces={request.tool} />
    </>
  );
}

function TurnOn() {
  const turnOn = useAction(() => act("set_answering", { on: true }));
  return (
    <div className="stack tight">
      <p className="hint">
        You can answer this here as well as in the chat itself. Each answer counts once and is logged, and
        nothing is ever approved for you.
      </p>
      <div className="row">
        <Button size="small" busy={turnOn.running} onClick={turnOn.run}>
          Turn on answering from the board
        </Button>
      </div>
      <Problem>{turnOn.problem}</Problem>
    </div>
  );
}

function Request({
  card,
  request,
  answering,
}: Omit<CardProps, "board"> & { request: OpenRequest; answering: boolean }) {
  const { nonce, kind, questions, fields } = request;
  const [picks, setPicks] = useState(() => questions.map(() => NOTHING));
  const [message, setMessage] = useState("");
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(answering), answering ? ARMING_MS : 0);
    return () => clearTimeout(timer);
  }, [answering]);
  // A failure shows on the card, since this panel goes when the request does.
  const answer = useAction((allow: boolean) =>
    attempt(
      act("answer_request", { session: card.chat.session, nonce, allow, picked: picks, message }),
      card.id,
    ),
  );
  const unanswered = picks.some(({ options, other }) => options.length === 0 && !other.trim());
  const tooSoon = !armed && "This request has only just appeared.";

  return (
    <section className="request stack" aria-labelledby={nonce} data-request={kind}>
      <h3 id={nonce}>
        <Title request={request} />
      </h3>
      {fields.length > 0 && (
        <dl className="stack tight">
          {each(fields, ({ name, value }) => (
            <div>
              <dt className="hint">
                <Whole pieces={name} />
              </dt>
              <dd className="request-value verbatim">
                <Whole pieces={value} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {each(questions, (question, at) => (
        <Question
          question={question}
          group={`${nonce}-${at}`}
          picked={picks[at] ?? NOTHING}
          onPick={(picked) => setPicks(picks.map((before, index) => (index === at ? picked : before)))}
        />
      ))}
      {answering ? (
        <div className="row wrap">
          <Button
            variant="primary"
            busy={answer.running}
            disabledReason={tooSoon || (unanswered && "Answer every question first.")}
            onClick={() => answer.run(true)}
          >
            {WORDS[kind].allow}
          </Button>
          <Button disabledReason={tooSoon} onClick={() => answer.run(false)}>
            {WORDS[kind].deny}
          </Button>
          {kind !== "question" && (
            <Input
              className="request-reason"
              aria-label="If not, why"
              placeholder="If not, say why"
              value={message}
              onValue={setMessage}
            />
          )}
        </div>
      ) : (
        <TurnOn />
      )}
    </section>
  );
}

/** One scroller holds each input whole, and its buttons come after it. */
export function Requests({ card }: CardProps) {
  const open = useTopic("open_requests", { session: card.chat.session });
  if (!open?.requests.length) return null;
  return (
    <div className="requests stack">
      {open.requests.map((request) => (
        <Request key={request.nonce} card={card} request={request} answering={open.answering} />
      ))}
    </div>
  );
}
