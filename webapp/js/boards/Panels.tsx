/** The side panels for chats in other folders and for the activity log. */
import { History, MessagesSquare, Plus } from "lucide-react";
import { Virtuoso } from "react-virtuoso";
import { describeChat } from "../cards/words";
import type { ChatView } from "../generated/core";
import { act, useTopic } from "../link";
import { type BoardProps, bringIntoView } from "../shell";
import { Button, Empty, Problem, StateDot, Time, useAction } from "../ui";

export function OtherChats({ board }: BoardProps) {
  const folders = useTopic("other_chats", { board });
  if (folders?.length === 0) {
    return (
      <Empty icon={MessagesSquare} title="No other chats">
        Chats that run in other folders, and those that you removed, are listed here to add.
      </Empty>
    );
  }
  return (
    <div className="scroll other-chats sections">
      {folders?.map(({ folder, label, chats }) => (
        <section key={folder} aria-label={label}>
          <h3 className="heading truncate" data-tip={folder}>
            {label}
          </h3>
          <ul className="plain-list">
            {chats.map((chat) => (
              <OtherChat key={chat.session} board={board} chat={chat} />
            ))}
          </ul>
        </section>
      ))}
    </div>
  );
}

function OtherChat({ board, chat }: BoardProps & { chat: ChatView }) {
  const add = useAction(async () => bringIntoView([await act("add_chat", { board, session: chat.session })]));
  return (
    <li>
      <div className="row">
        <StateDot bare state={chat.state} />
        <div className="grow">
          <p className="truncate">{chat.title}</p>
          <p className="hint truncate">{describeChat(chat)}</p>
        </div>
        <Button
          size="small"
          icon={Plus}
          aria-label={`Add ${chat.title}`}
          busy={add.running}
          onClick={() => add.run()}
        >
          Add
        </Button>
      </div>
      <Problem>{add.problem}</Problem>
    </li>
  );
}

export function Activity({ board }: BoardProps) {
  const lines = useTopic("activity", { board });
  if (lines?.length === 0)
    return (
      <Empty icon={History} title="Nothing has happened yet">
        Cards that come and go, arrows and notes are logged here.
      </Empty>
    );
  return (
    <Virtuoso
      className="grow"
      role="log"
      aria-label="Activity log"
      data={lines}
      computeItemKey={(_, line) => line.id}
      itemContent={(_, { at, text }) => (
        <p className="log-line">
          <span className="grow">{text}</span>
          <span className="hint">
            <Time at={at} format="short" />
          </span>
        </p>
      )}
    />
  );
}
