/** A card's title, and renaming it in place. */
import { useRef } from "react";
import { create } from "zustand";
import type { CardView } from "../generated/core";
import { act } from "../link";
import { attempt } from "../shell";
import { focusCard } from "../shell/focus";

const useRenaming = create<{ card: string | null }>(() => ({ card: null }));

export function startRenaming(card: string): void {
  useRenaming.setState({ card });
}

/** Make a double click rename a card, though its first click opens a panel that may cover or move it. */
export function renameOnSecondClick(card: string): void {
  function pressed(event: MouseEvent) {
    if (event.detail !== 2) return;
    swallow(event);
    window.addEventListener("click", swallow, {
      capture: true,
      once: true,
      signal: AbortSignal.timeout(1000),
    });
    startRenaming(card);
  }
  window.addEventListener("mousedown", pressed, { capture: true, once: true });
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopPropagation();
}

export function CardTitle({ board, card }: { board: string; card: CardView }) {
  const renaming = useRenaming((state) => state.card === card.id);
  if (renaming) return <TitleInput board={board} card={card} />;
  return (
    <span className="card-title" data-tip={card.title.length > 28 ? card.title : undefined}>
      {card.title}
    </span>
  );
}

function takeFocus(input: HTMLInputElement | null): void {
  input?.focus({ preventScroll: true });
  input?.select();
}

function TitleInput({ board, card }: { board: string; card: CardView }) {
  const cancelled = useRef(false);
  function finish(title: string) {
    useRenaming.setState({ card: null });
    if (cancelled.current || title === card.title) return;
    attempt(act("rename_card", { board, card: card.id, title: title || null }), card.id);
  }
  return (
    <input
      className="input title-input nodrag"
      aria-label="Name on this board"
      defaultValue={card.title}
      placeholder={card.chat.title}
      ref={takeFocus}
      onBlur={(event) => finish(event.target.value.trim())}
      onKeyDown={(event) => {
        if (event.nativeEvent.isComposing || !["Enter", "Escape"].includes(event.key)) return;
        event.preventDefault();
        cancelled.current = event.key === "Escape";
        focusCard(card.id);
      }}
    />
  );
}
