import { ArrowRight, Ellipsis, GitBranch, X } from "lucide-react";
import type { CSSProperties, KeyboardEvent, MouseEvent } from "react";
import { dragFromHandle, finishConnecting, toggleConnecting, useConnecting } from "../arrows/connecting";
import { Extra } from "../canvas/Detail";
import type { CardView, ChatView } from "../generated/core";
import { bringIntoView, CARD, selectCard, useCard, useReadOnly } from "../shell";
import { dismissFailure, useFailure } from "../shell/board";
import { focusDetails } from "../shell/focus";
import { togglePicked } from "../shell/navigation";
import { Slot } from "../shell/Slot";
import { Badge, IconButton, StateDot, Time, useStatesKnown } from "../ui";
import { openCardMenu } from "./CardMenu";
import { CardTitle, renameOnSecondClick } from "./CardTitle";
import { describeChat, KINDS, WAITS } from "./words";
import "./cards.css";
import "./afar.css";

/** Whether an event came from a control inside the card, or from a dialog that one of them opened. */
function fromControl({ target, currentTarget }: MouseEvent): boolean {
  return (
    !currentTarget.contains(target as Node) ||
    (target as Element).closest("button, a, input, [role=menu]") !== null
  );
}

/** What a card does when it is clicked or has the keyboard, on the canvas and in the list. */
export function cardBehaviour(board: string, card: CardView, readOnly: boolean) {
  const { id } = card;
  return {
    tabIndex: 0,
    "data-card": card.chat.session,
    "data-card-id": id,
    onClick(event: MouseEvent) {
      if (fromControl(event) || finishConnecting(board, id)) return;
      if (event.shiftKey || event.ctrlKey || event.metaKey) return togglePicked(id);
      selectCard(id);
      if (!readOnly) renameOnSecondClick(id);
    },
    onKeyDown(event: KeyboardEvent) {
      if (event.target !== event.currentTarget || !["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      if (finishConnecting(board, id)) return;
      if (event.key === " ") return togglePicked(id);
      selectCard(id);
      focusDetails();
    },
    onContextMenu(event: MouseEvent) {
      if (readOnly || fromControl(event)) return;
      event.preventDefault();
      openCardMenu(id, { x: event.clientX, y: event.clientY });
    },
  };
}

export function Card({ board, id, selected }: { board: string; id: string; selected: boolean }) {
  const card = useCard(board, id);
  const readOnly = useReadOnly();
  const known = useStatesKnown();
  const connecting = useConnecting(({ sources }) =>
    sources.length === 0 ? undefined : sources.includes(id) ? "source" : "target",
  );
  if (!card) return null;
  const { chat } = card;
  const Kind = KINDS[chat.kind].icon;

  return (
    <>
      <article
        className="card"
        style={CARD as CSSProperties}
        aria-label={card.title}
        aria-current={selected || undefined}
        data-state={known ? chat.state : "unknown"}
        data-connecting={connecting}
        onFocus={(event) => event.target.matches(":focus-visible") && bringIntoView([id])}
        {...cardBehaviour(board, card, readOnly)}
      >
        <div className="card-head">
          <Kind aria-hidden />
          <CardTitle board={board} card={card} />
          {!readOnly && (
            <IconButton
              className="card-more nodrag"
              size="small"
              icon={Ellipsis}
              label="Card menu"
              tabIndex={-1}
              aria-haspopup="menu"
              onClick={({ currentTarget }) => {
                const { left, bottom } = currentTarget.getBoundingClientRect();
                openCardMenu(id, { x: left, y: bottom });
              }}
            />
          )}
        </div>
        <div className="card-meta">
          <span className="truncate">{describeChat(chat)}</span>
          <Checkout chat={chat} />
        </div>
        <p className="card-detail">
          {known && chat.wait && (
            <b>
              {WAITS[chat.wait]}
              {chat.detail && ": "}
            </b>
          )}
          {chat.detail}
        </p>
        <div className="card-extra">
          <Failure id={id} />
          <Extra from="full">
            <Slot name="CardFooter" props={{ board, card }} />
          </Extra>
        </div>
        <div className="card-foot">
          <StateDot state={chat.state} />
          {known && chat.since !== null && (
            <span className="hint">
              <Time at={chat.since} format="short" />
            </span>
          )}
          <span className="card-badges">
            {chat.on_windows && <Badge tip="This chat runs in Claude Code on Windows">Windows</Badge>}
            <Extra from="full">
              <Slot name="CardBadges" props={{ board, card }} />
            </Extra>
          </span>
        </div>
        {!readOnly && (
          <button
            type="button"
            className="handle nodrag nopan"
            data-handle
            aria-label={`Draw an arrow from ${card.title}`}
            data-tip="Drag onto another card to have the two work together (C)"
            onPointerDown={(event) => dragFromHandle(board, id, event)}
            onClick={() => toggleConnecting(board, id)}
          >
            <ArrowRight aria-hidden />
          </button>
        )}
      </article>
      <div className="satellites">
        <Extra from="brief">
          <Slot name="CardSatellites" props={{ board, card }} />
        </Extra>
      </div>
    </>
  );
}

function Checkout({ chat: { branch, worktree } }: { chat: ChatView }) {
  if (!branch && !worktree) return null;
  const tip = [branch && `Branch ${branch}`, worktree && `Worktree ${worktree}`].filter(Boolean).join("\n");
  return (
    <span className="card-checkout" data-tip={tip}>
      <GitBranch aria-hidden />
      <span className="truncate">{worktree ? `${worktree} (worktree)` : branch}</span>
    </span>
  );
}

function Failure({ id }: { id: string }) {
  const failure = useFailure(id);
  if (!failure) return null;
  return (
    <div className="card-failure row" role="alert">
      <span className="grow truncate" data-tip={failure}>
        {failure}
      </span>
      <IconButton
        className="nodrag"
        size="small"
        icon={X}
        label="Dismiss"
        onClick={() => dismissFailure(id)}
      />
    </div>
  );
}
