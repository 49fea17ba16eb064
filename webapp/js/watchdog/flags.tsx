/** Trouble between two chats: how it is marked, and the notice that says what to do. */
import { FileWarning, Hourglass, type LucideIcon, MailWarning, Repeat } from "lucide-react";
import { askToConnect } from "../arrows/connecting";
import type { Flag } from "../generated/core";
import { act, useTopicPart } from "../link";
import { type BoardProps, selectPair, useAwayReason, useReadOnly } from "../shell";
import { Button, Notice, Problem, useAction, useStatesKnown } from "../ui";

export const KINDS: Record<Flag["kind"], { word: string; icon: LucideIcon }> = {
  runaway: { word: "Runaway talk", icon: Repeat },
  deadlock: { word: "Both wait", icon: Hourglass },
  unread: { word: "Left unread", icon: MailWarning },
  collision: { word: "Collision", icon: FileWarning },
};

const NONE: Flag[] = [];
const sameFlags = (a: Flag[], b: Flag[]) =>
  a.length === b.length && a.every((flag, index) => flag === b[index]);

/** The board's flags that concern all of these cards, worst first. */
export function useFlags(board: string, ...cards: string[]): Flag[] {
  const flags = useTopicPart(
    "flags",
    useReadOnly() ? null : { board },
    (all) => all.filter(({ source, target }) => cards.every((card) => card === source || card === target)),
    sameFlags,
  );
  return (useStatesKnown() && flags) || NONE;
}

export function FlagNotice({ board, flag, withLink }: BoardProps & { flag: Flag; withLink?: boolean }) {
  const { id, source, target, reason, action } = flag;
  const away = useAwayReason();
  const settle = useAction((tell: boolean) => act("settle_flag", { board, flag: id, tell }));
  const actions = (
    <>
      {withLink && !reason && (
        <Button size="small" variant="ghost" onClick={() => selectPair(source, target)}>
          Show
        </Button>
      )}
      {action && (
        <Button size="small" busy={settle.running} disabledReason={away} onClick={() => settle.run(true)}>
          {action}
        </Button>
      )}
      {reason && (
        <Button size="small" onClick={() => askToConnect(board, source, target, reason)}>
          Connect them…
        </Button>
      )}
    </>
  );
  return (
    <div className="stack tight" data-flag={flag.kind}>
      <Notice
        tone="danger"
        icon={KINDS[flag.kind].icon}
        actions={actions}
        onDismiss={() => settle.run(false)}
      >
        {flag.text}
      </Notice>
      <Problem>{settle.problem}</Problem>
    </div>
  );
}
