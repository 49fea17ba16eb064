import { ArrowLeft, ArrowRight } from "lucide-react";
import { type CardProps, Section, selectPair, useBoard, useReadOnly } from "../shell";
import { focusDetails } from "../shell/focus";
import { Slot } from "../shell/Slot";
import { Badge, CopyButton, Notice, plural } from "../ui";

/** A chat's connections, and the facts about it that people copy. */
export function About({ board, card }: CardProps) {
  const { chat } = card;
  const facts: [name: string, shown: string | null, copied?: string][] = [
    ["Title", card.renamed ? chat.title : null],
    ["Name", chat.name],
    ["Folder", chat.folder_label, chat.folder],
    ["Branch", chat.branch],
    ["Worktree", chat.worktree],
    ["Address", chat.address],
    ["Session id", chat.session],
  ];
  return (
    <div className="scroll pad sections">
      <Section title="Connections">
        <Connections board={board} card={card} />
      </Section>
      <Section title="This chat">
        <Notice>{chat.unreachable}</Notice>
        <dl className="facts">
          {facts.map(
            ([name, shown, copied]) =>
              shown && (
                <div key={name}>
                  <dt>{name}</dt>
                  <dd className="row">
                    <span className="grow mono">{shown}</span>
                    <CopyButton text={copied ?? shown} label={`Copy ${name.toLowerCase()}`} />
                  </dd>
                </div>
              ),
          )}
        </dl>
      </Section>
      <Slot name="About" props={{ board, card }} />
    </div>
  );
}

function Connections({ card }: CardProps) {
  const view = useBoard();
  const readOnly = useReadOnly();
  const arrows = Object.values(view?.arrows ?? {}).filter(({ source, target }) =>
    [source, target].includes(card.id),
  );
  if (arrows.length === 0)
    return (
      <p className="muted">None{readOnly || " yet. Drag the round handle of its card onto another card"}.</p>
    );
  return (
    <ul className="plain-list connections">
      {arrows.map(({ id, source, target, reason, count }) => {
        const outgoing = source === card.id;
        const Direction = outgoing ? ArrowRight : ArrowLeft;
        return (
          <li key={id}>
            <button
              type="button"
              className="list-row"
              onClick={() => {
                selectPair(source, target);
                focusDetails();
              }}
            >
              <Direction role="img" aria-label={outgoing ? "To" : "From"} />
              <span className="truncate">{view?.cards[outgoing ? target : source]?.title}</span>
              <span className="grow truncate muted">{reason}</span>
              {count > 0 && <Badge>{plural(count, "message")}</Badge>}
            </button>
          </li>
        );
      })}
    </ul>
  );
}
