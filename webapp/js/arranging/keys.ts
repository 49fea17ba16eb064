/** The arrow keys on a card: alone they go to its neighbour, and with Shift they move the selection. */
import { useEffect, useEffectEvent } from "react";
import { neighbour, type Point } from "../canvas/boxes";
import { moveCards, placeOf } from "../canvas/places";
import { attempt, useBoard, useNavigation, useReadOnly } from "../shell";
import { focusCard } from "../shell/focus";

const STEP = 24;
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

export function ArrowKeys() {
  const board = useBoard();
  const readOnly = useReadOnly();
  const pressed = useEffectEvent((event: KeyboardEvent) => {
    const direction = DIRECTIONS[event.key];
    const element = event.target as HTMLElement;
    if (!board || !direction || event.altKey || event.ctrlKey || event.metaKey) return;
    if (element === document.body) return document.querySelector<HTMLElement>("[data-card-id]")?.focus();
    const card = board.cards[element.dataset.cardId ?? ""];
    if (!card) return;
    event.preventDefault();

    const { list, picked } = useNavigation.getState();
    if (list) {
      const row = direction.x + direction.y > 0 ? element.nextElementSibling : element.previousElementSibling;
      (row as HTMLElement | null)?.focus();
    } else if (!event.shiftKey) {
      const next = neighbour(placeOf(card), Object.values(board.cards).map(placeOf), direction);
      if (next) focusCard(next.id);
    } else if (!readOnly) {
      const moving = picked.includes(card.id) ? picked.flatMap((id) => board.cards[id] ?? []) : [card];
      const places = moving
        .map(placeOf)
        .map(({ id, x, y }) => [id, { x: x + STEP * direction.x, y: y + STEP * direction.y }]);
      attempt(moveCards(board.id, Object.fromEntries(places)));
    }
  });
  useEffect(() => {
    window.addEventListener("keydown", pressed);
    return () => window.removeEventListener("keydown", pressed);
  }, []);
  return null;
}
