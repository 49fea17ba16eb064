/** The send box: its keys, its draft, and putting back what could not be sent. */
import { SendHorizontal } from "lucide-react";
import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import type { CardView, Talk } from "../generated/core";
import { act } from "../link";
import { attempt, useAwayReason } from "../shell";
import { IconButton, Keys, messageOf, Problem, TextArea, useDraft } from "../ui";
import type { Attached } from "./attached";
import { AttachButton, ImageTray, storeImages, useImages } from "./images";

const IME_KEY_CODE = 229; // Safari ends the composition before it sends that Enter

/** The images of this page's messages, by id, in case one is put back. */
const sentImages = new Map<string, Attached[]>();
const REMEMBERED_SENDS = 10;

const inOrder = (cards: CardView[]) => cards.map(({ id }) => id).sort();

/** Store each chat's own copy of the images. */
export async function imagesFor(cards: CardView[], images: Attached[]): Promise<Record<string, string[]>> {
  const paths: Record<string, string[]> = {};
  for (const { id, chat } of cards) paths[id] = await storeImages(images, chat.folder, chat.session);
  return paths;
}

type Message = ReturnType<typeof useMessage>;

/** The unsent message to one card, or to the two of a conversation. */
export function useMessage(board: string, cards: CardView[]) {
  const key = `message.${inOrder(cards).join("+")}`;
  const [text, setText] = useDraft(key, "");
  const images = useImages(key);
  const [problem, setProblem] = useState<string | null>(null);
  const queue = useRef<Promise<unknown>>(Promise.resolve());
  const shown = useRef(false);
  useEffect(() => {
    shown.current = true;
    return () => {
      shown.current = false;
    };
  }, []);

  function putBack(words: string, attached: Attached[]) {
    setText((typed) => [words, typed].filter(Boolean).join("\n\n"));
    images.set((since) => [...attached, ...since]);
  }

  async function send() {
    const words = text;
    setText("");
    setProblem(null);
    const attached = await images.settled();
    if (!words.trim() && attached.length === 0) return;
    images.set(() => []);
    // Saving images takes a moment, and the next message must not overtake this one.
    const stored = queue.current.then(() => imagesFor(cards, attached));
    queue.current = stored.catch(() => {});
    try {
      const id = await act("send_message", {
        board,
        cards: inOrder(cards),
        text: words,
        images: await stored,
      });
      if (attached.length > 0) sentImages.set(id, attached);
      for (const old of [...sentImages.keys()].slice(0, -REMEMBERED_SENDS)) sentImages.delete(old);
    } catch (error) {
      putBack(words, attached);
      if (shown.current) setProblem(messageOf(error));
      else void attempt(Promise.reject(`Not sent, and back in its box. ${messageOf(error)}`), cards[0]?.id);
    }
  }

  return {
    text,
    setText,
    images,
    send,
    problem,
    dismiss: () => setProblem(null),
    restore: (id: string, words: string) => putBack(words, sentImages.get(id) ?? []),
  };
}

interface ComposerProps {
  message: Message;
  talk: Talk | undefined;
  placeholder: string;
}

export function Composer({ message, talk, placeholder }: ComposerProps) {
  const { text, setText, images } = message;
  const note = useId();
  const blocked = useAwayReason() ?? talk?.problem;
  const suggestion = text === "" ? talk?.suggestion : null;
  const empty = !text.trim() && images.attached.length === 0;

  /** Up and Down walk what was sent, from an empty box or from a recalled text that is still unedited. */
  function recalled(box: HTMLTextAreaElement, step: 1 | -1): string | undefined {
    const sent = ["", ...(talk?.recall ?? [])];
    const beyondCaret = step === 1 ? text.slice(0, box.selectionStart) : text.slice(box.selectionEnd);
    return sent.includes(text) && !beyondCaret.includes("\n") ? sent[sent.indexOf(text) + step] : undefined;
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>) {
    const { key, currentTarget, nativeEvent } = event;
    if (nativeEvent.isComposing || nativeEvent.keyCode === IME_KEY_CODE || event.shiftKey || event.altKey)
      return;
    if (key === "Enter") {
      event.preventDefault();
      if (!blocked) void message.send();
      return;
    }
    let next = key === "Tab" ? (suggestion ?? undefined) : undefined;
    if (key === "ArrowUp" || key === "ArrowDown") next = recalled(currentTarget, key === "ArrowUp" ? 1 : -1);
    if (next === undefined || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    setText(next);
  }

  return (
    <>
      <Problem onDismiss={message.dismiss}>{message.problem}</Problem>
      <div className="composer" {...images.target}>
        <ImageTray images={images} />
        <TextArea
          aria-label="Message"
          aria-describedby={note}
          rows={1}
          placeholder={suggestion ?? placeholder}
          value={text}
          onValue={setText}
          onKeyDown={onKeyDown}
        />
        <div className="composer-foot row">
          <AttachButton images={images} />
          <span id={note} className="hint grow">
            {blocked ?? talk?.route}
          </span>
          {suggestion && (
            <span className="hint">
              <Keys shortcut="Tab" /> takes it
            </span>
          )}
          <IconButton
            size="small"
            variant={empty || blocked ? "ghost" : "primary"}
            icon={SendHorizontal}
            label="Send"
            shortcut="Enter"
            disabledReason={blocked || (empty && "Type something first.")}
            onClick={message.send}
          />
        </div>
      </div>
    </>
  );
}
