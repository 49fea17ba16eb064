/** The side panel: who waits, what is going wrong, and what is unread. */
import { CheckCheck, Inbox } from "lucide-react";
import type { ReactNode } from "react";
import type { Need } from "../generated/core";
import { act, useTopic } from "../link";
import { attempt, type BoardProps, useNavigation } from "../shell";
import { Button, Dot, Empty, Keys, Time, useStatesKnown } from "../ui";
import { FlagNotice, useFlags } from "../watchdog/flags";
import { NotificationSwitch } from "./notifications";
import { goTo, placeOf, useNeeds, WHY } from "./queue";

export function Panel({ board }: BoardProps) {
  const needs = useNeeds();
  const flags = useFlags(board);
  const known = useStatesKnown();
  const [waiting, replies] = [needs.filter((need) => !need.reply), needs.filter((need) => need.reply)];
  const markAll = (
    <Button
      size="small"
      variant="ghost"
      icon={CheckCheck}
      onClick={() => attempt(act("mark_read", { ids: replies.map(({ id }) => id) }))}
    >
      Mark all read
    </Button>
  );
  return (
    <>
      {needs.length + flags.length === 0 ? (
        <Empty icon={Inbox} title={known ? "Nobody needs you" : "Not known right now"}>
          Chats that wait for you or have finished, on any board, line up here
          {!known && " while talkboard runs"}.
        </Empty>
      ) : (
        <div className="scroll queue">
          {waiting.length > 0 && (
            <Group title="Waiting">
              <Needs board={board} needs={waiting} />
            </Group>
          )}
          {flags.length > 0 && (
            <Group title="Going wrong">
              {flags.map((flag) => (
                <FlagNotice key={flag.id} board={board} flag={flag} withLink />
              ))}
            </Group>
          )}
          {replies.length > 0 && (
            <Group title="Unread" tool={markAll}>
              <Needs board={board} needs={replies} />
            </Group>
          )}
        </div>
      )}
      <div className="queue-foot stack pad">
        {needs.length > 0 && (
          <p className="hint row">
            <Keys shortcut="J" /> goes to the next.
          </p>
        )}
        <NotificationSwitch />
      </div>
    </>
  );
}

function Group({ title, tool, children }: { title: string; tool?: ReactNode; children: ReactNode }) {
  return (
    <section className="stack tight" aria-label={title}>
      <div className="queue-head row">
        <h3 className="heading grow">{title}</h3>
        {tool}
      </div>
      {children}
    </section>
  );
}

function Needs({ board, needs }: BoardProps & { needs: Need[] }) {
  const open = useNavigation((at) => at.card);
  const boards = useTopic("overview", {})?.boards;
  return (
    <ol className="plain-list">
      {needs.map((need) => {
        const [where, card] = placeOf(need, board) ?? [];
        return (
          <li key={need.id}>
            <button
              type="button"
              className="list-row need"
              data-need={need.why}
              aria-current={where === board && card === open}
              onClick={() => goTo(need)}
            >
              <Dot tone={need.reply ? "accent" : "needs"} />
              <span className="grow">
                <span className="row">
                  <span className="need-title grow truncate">{need.title}</span>
                  <span className="hint">
                    <Time at={need.since} format="short" />
                  </span>
                </span>
                <span className="need-detail">
                  <b>{WHY[need.why]}</b> {need.detail}
                </span>
                {where !== board && (
                  <span className="hint">Board: {boards?.find(({ id }) => id === where)?.name}</span>
                )}
              </span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
