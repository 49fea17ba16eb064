/** The panel that opens from an arrow: what two chats sent each other. */
import { ArrowLeftRight, ArrowRight, Pencil, Play, Unplug } from "lucide-react";
import type { Alert, ArrowView, CardView } from "../generated/core";
import { act } from "../link";
import { type PairProps, selectCard, selectPair, useAwayReason, useBoard, useReadOnly } from "../shell";
import { closeDetails } from "../shell/focus";
import { Pane } from "../shell/Pane";
import { Slot } from "../shell/Slot";
import { Button, Notice, Problem, StateDot, showDialog, useAction } from "../ui";
import { DisconnectDialog, ReasonDialog } from "./ArrowDialogs";
import { askToConnect } from "./connecting";
import { Thread } from "./Thread";

export function Conversation({ board, pair }: { board: string; pair: readonly [string, string] }) {
  const view = useBoard();
  const readOnly = useReadOnly();
  const [source, target] = pair.map((id) => view?.cards[id]);
  if (!view || !source || !target) return null;
  const between = (from: CardView, to: CardView) =>
    Object.values(view.arrows).find((each) => each.source === from.id && each.target === to.id) ?? null;
  const [forth, back] = [between(source, target), between(target, source)];
  // Asked for against the only arrow's direction, it is still that arrow's conversation.
  const props: PairProps =
    !forth && back
      ? { board, source: target, target: source, arrow: back }
      : { board, source, target, arrow: forth };
  const { arrow } = props;
  const twoWay = Boolean(forth && back);
  const Joint = arrow && !twoWay ? ArrowRight : ArrowLeftRight;
  const title = (
    <>
      <End card={props.source} />
      <Joint className="muted" role="img" aria-label="and" />
      <End card={props.target} />
    </>
  );

  return (
    <Pane label="Conversation" title={title} onClose={closeDetails}>
      <p className="pane-summary reason muted">
        {arrow ? arrow.reason || "No reason given." : "No arrow joins these two."}
      </p>
      <div className="pane-actions">
        {!readOnly && <Actions {...props} twoWay={twoWay} />}
        <Slot name="ConversationActions" props={props} />
      </div>
      <div className="pane-top">
        {arrow?.state === "held" ? (
          <Notice tone="needs">{arrow.problem}</Notice>
        ) : (
          <Problem>{arrow?.problem}</Problem>
        )}
        {arrow?.alerts.map((alert) => (
          <AlertNotice key={alert.id} board={board} arrow={arrow} alert={alert} />
        ))}

        <Slot name="ConversationTop" props={props} />
      </div>
      <Thread {...props} />
      <div className="pane-bottom">
        <Slot name="ConversationFooter" props={props} />
      </div>
    </Pane>
  );
}

function End({ card }: { card: CardView }) {
  return (
    <button
      type="button"
      className="conversation-end"
      data-tip="Open its details"
      onClick={() => selectCard(card.id)}
    >
      <StateDot bare state={card.chat.state} />
      <span className="truncate">{card.title}</span>
    </button>
  );
}

function Actions({ board, source, target, arrow, twoWay }: PairProps & { twoWay: boolean }) {
  if (!arrow)
    return (
      <Button size="small" icon={ArrowRight} onClick={() => askToConnect(board, source.id, target.id)}>
        Connect…
      </Button>
    );
  const title = `“${source.title}” from “${target.title}”`;
  return (
    <>
      {arrow.silent && <StartButton board={board} arrow={arrow} />}
      <Button
        size="small"
        icon={Pencil}
        onClick={() => showDialog(<ReasonDialog board={board} arrow={arrow} />)}
      >
        Change reason
      </Button>
      <Button
        size="small"
        icon={Unplug}
        onClick={() => showDialog(<DisconnectDialog board={board} arrow={arrow} title={title} />)}
      >
        Disconnect
      </Button>

      {twoWay && (
        <Button size="small" icon={ArrowLeftRight} onClick={() => selectPair(target.id, source.id)}>
          The other arrow
        </Button>
      )}
    </>
  );
}

function StartButton({ board, arrow }: { board: string; arrow: ArrowView }) {
  const start = useAction(() => act("start_arrow", { board, arrow: arrow.id }));
  return (
    <>
      <Button
        size="small"
        icon={Play}
        busy={start.running}
        disabledReason={useAwayReason()}
        onClick={() => start.run()}
      >
        Tell them to start
      </Button>
      <Problem>{start.problem}</Problem>
    </>
  );
}

function AlertNotice({ board, arrow, alert }: { board: string; arrow: ArrowView; alert: Alert }) {
  const readOnly = useReadOnly();
  const away = useAwayReason();
  const settle = useAction((tell: boolean) =>
    act("settle_alert", { board, arrow: arrow.id, alert: alert.id, tell }),
  );
  const button = alert.action && (
    <Button size="small" busy={settle.running} disabledReason={away} onClick={() => settle.run(true)}>
      {alert.action}
    </Button>
  );
  return (
    <>
      <Notice tone="accent" {...(!readOnly && { actions: button, onDismiss: () => settle.run(false) })}>
        {alert.text}
      </Notice>
      <Problem>{settle.problem}</Problem>
    </>
  );
}
