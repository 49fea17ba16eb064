/** One message to each of the selected cards. */
import { MessageSquare } from "lucide-react";
import { act, useTopic } from "../link";
import { attempt, type CardsProps, useAwayReason, useReadOnly } from "../shell";
import { Button, Dialog, Field, plural, showDialog, TextArea, useDraft } from "../ui";
import { imagesFor } from "./Composer";
import { AttachButton, ImageTray, useImages } from "./images";

const DRAFT = "message.together";

function Together({ board, cards }: CardsProps) {
  const [text, setText, forget] = useDraft(DRAFT, "");
  const images = useImages(DRAFT);
  const routes = useTopic("routes", { board, cards: cards.map(({ id }) => id) });
  const reachable = cards.filter(({ id }) => routes?.[id]?.kind);

  async function run() {
    const paths = await imagesFor(reachable, await images.settled());
    const missed = await act("send_to_each", {
      board,
      cards: reachable.map(({ id }) => id),
      text,
      images: paths,
    });
    for (const [card, why] of Object.entries(missed)) void attempt(Promise.reject(`Not sent. ${why}`), card);
    if (Object.keys(missed).length > 0) return; // the draft is kept, for those that it missed
    forget();
    images.set(() => []);
  }

  const empty = !text.trim() && images.attached.length === 0;
  const disabledReason =
    (!reachable.length && "None of them can be reached.") || (empty && "Type something first.");
  return (
    <Dialog
      title={`Write to ${plural(cards.length, "chat")}`}
      description="Each gets the same message, and starts a turn to read it."
      submit={{ label: `Send to ${plural(reachable.length, "chat")}`, run, disabledReason }}
      footer={<AttachButton images={images} />}
    >
      <div className="stack" {...images.target}>
        <Field label="Message">
          <TextArea rows={4} value={text} onValue={setText} />
        </Field>
        <ImageTray images={images} />
      </div>
      <ul className="plain-list stack tight">
        {cards.map(({ id, title }) => (
          <li key={id} className="row">
            <span className="grow truncate">{title}</span>
            <span className="hint route-note">{routes?.[id]?.note}</span>
          </li>
        ))}
      </ul>
    </Dialog>
  );
}

export function MessageTogether(props: CardsProps) {
  const away = useAwayReason();
  if (useReadOnly()) return null;
  return (
    <Button
      size="small"
      icon={MessageSquare}
      disabledReason={away}
      onClick={() => showDialog(<Together {...props} />)}
    >
      Message
    </Button>
  );
}
