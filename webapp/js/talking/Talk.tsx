/** The bottom of a chat's details, and of a conversation. */
import { useEffect, useMemo } from "react";
import { act, useTopic } from "../link";
import { attempt, type CardProps, type PairProps, useReadOnly } from "../shell";
import { Button } from "../ui";
import { Bubble, ReceiptLine } from "./Bubble";
import { Composer, useMessage } from "./Composer";
import { ModHint, useSuggesting } from "./Settings";

export function ChatTalk(props: CardProps) {
  return useReadOnly() ? null : <ToOne key={props.card.id} {...props} />;
}

export function PairTalk(props: PairProps) {
  return useReadOnly() ? null : <ToBoth key={props.source.id + props.target.id} {...props} />;
}

function ToOne({ board, card }: CardProps) {
  const address = { board, cards: [card.id] };
  const talk = useTopic("talk", address);
  const message = useMessage(board, [card]);
  const { session } = card.chat;
  const [suggesting] = useSuggesting();
  const unsuggested = suggesting ? talk?.unsuggested : null;
  useEffect(() => {
    if (unsuggested) act("make_suggestion", { session }).catch(() => {});
  }, [unsuggested, session]);

  return (
    <div className="talk stack">
      {talk && talk.pending.length > 0 && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
        <section className="outgoing" aria-label="On the way" tabIndex={0}>
          <div className="stack tight">
            {talk.pending.map((said) => {
              const forget = () => attempt(act("forget_message", { cards: [card.id], id: said.id }), card.id);
              function edit() {
                message.restore(said.id, said.text);
                void forget();
              }
              return (
                <Bubble key={said.id} said={said}>
                  {said.receipts[0]?.state === "lost" && (
                    <div className="row tight">
                      <Button size="small" onClick={edit}>
                        Put back to edit
                      </Button>
                      <Button size="small" variant="ghost" onClick={forget}>
                        Discard
                      </Button>
                    </div>
                  )}
                </Bubble>
              );
            })}
          </div>
        </section>
      )}
      {talk?.just_read && <ReceiptLine receipt={talk.just_read} />}
      {talk?.lacks_mod && <ModHint card={card.id} />}
      <Composer message={message} talk={talk} placeholder="Write to this chat" />
    </div>
  );
}

const pair = ({ board, source, target }: PairProps) => ({ board, cards: [source.id, target.id].sort() });

function ToBoth(props: PairProps) {
  const talk = useTopic("talk", pair(props));
  const message = useMessage(props.board, [props.source, props.target]);
  return (
    <div className="talk stack">
      <Composer message={message} talk={talk} placeholder="Write to both chats" />
    </div>
  );
}

/** What the user wrote to both, for the conversation to show among the chats' own messages. */
export function useConversationEntries(props: PairProps) {
  const thread = useTopic("thread", pair(props));
  return useMemo(
    () => thread?.map((said) => ({ id: said.id, at: said.at, node: <Bubble said={said} dated /> })),
    [thread],
  );
}
