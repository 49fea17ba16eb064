/** Where the cards are, including moves that the core has yet to hear of. */
import { useMemo } from "react";
import { create } from "zustand";
import type { BoardView } from "../generated/core";
import { act, useTopicPart } from "../link";
import { CARD } from "../shell";
import type { Box, Point } from "./boxes";

export type Placed = Box & { id: string };
export type Places = ReadonlyMap<string, Placed>;

const useMoving = create<{ to: Record<string, Point> }>(() => ({ to: {} }));

/** Draw cards elsewhere for now, as while they are dragged. */
export function holdCards(places: Record<string, Point>): void {
  useMoving.setState(({ to }) => ({ to: { ...to, ...places } }));
}

/** Move cards, as one edit. They show in their new places at once. */
export async function moveCards(board: string, places: Record<string, Point>): Promise<void> {
  holdCards(places);
  try {
    await act("move_cards", { board, places });
  } finally {
    useMoving.setState(({ to }) => ({
      to: Object.fromEntries(Object.entries(to).filter(([id, place]) => place !== places[id])),
    }));
  }
}

/** Where a card is drawn now. */
export function placeOf(card: Point & { id: string }): Placed {
  const { x, y } = useMoving.getState().to[card.id] ?? card;
  return { id: card.id, x, y, ...CARD };
}

/** Whether two lists hold records with the same fields. */
export function sameRecords<T extends object>(a: readonly T[], b: readonly T[]): boolean {
  const same = (one: T, other?: T) =>
    (Object.keys(one) as (keyof T)[]).every((key) => one[key] === other?.[key]);
  return a.length === b.length && a.every((record, index) => same(record, b[index]));
}

function savedPlaces(view: BoardView | null): Placed[] {
  return Object.values(view?.cards ?? {}).map(({ id, x, y }) => ({ id, x, y, ...CARD }));
}

/** The cards' `saved` places, and where they are drawn `now`. Neither changes when only a chat does. */
export function usePlaces(board: string): { saved: Places; now: Places } {
  const list = useTopicPart("board", { board }, savedPlaces, sameRecords);
  const moving = useMoving((state) => state.to);
  const saved = useMemo(() => new Map(list?.map((card) => [card.id, card])), [list]);
  const now = useMemo(() => {
    const moved = [...saved.values()].filter(({ id }) => id in moving);
    if (moved.length === 0) return saved;
    return new Map([...saved, ...moved.map((card) => [card.id, { ...card, ...moving[card.id] }] as const)]);
  }, [saved, moving]);
  return { saved, now };
}

function waitingCards(view: BoardView | null): string[] {
  return Object.values(view?.cards ?? {}).flatMap(({ id, chat }) => (chat.state === "waiting" ? id : []));
}

/** The ids of the cards that need the user. */
export function useWaitingCards(board: string): string[] | undefined {
  return useTopicPart("board", { board }, waitingCards, (a, b) => a.join() === b.join());
}
