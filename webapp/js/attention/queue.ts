/** Going to the chats that need the user. */
import { WAITS } from "../cards/words";
import type { Need } from "../generated/core";
import { useTopic, watchTopic } from "../link";
import { selectCard, useNavigation, useReadOnly } from "../shell";
import { focusDetails } from "../shell/focus";
import { useStatesKnown } from "../ui";

const NOBODY: Need[] = [];

export const WHY: Record<Need["why"], string> = {
  ...WAITS,
  asked: "Asks you",
  finished: "Finished",
};

/** The queue. It is empty while the states of chats are not known. */
export function useNeeds(): Need[] {
  const needs = useTopic("needs", useReadOnly() ? null : {});
  return (useStatesKnown() && needs) || NOBODY;
}

/** Its card on the open board if it has one there, else on another. */
export function placeOf({ cards }: Need, open: string | null): [board: string, card: string] | undefined {
  const places = Object.entries(cards);
  return places.find(([board]) => board === open) ?? places[0];
}

export function goTo(need: Need): void {
  const place = placeOf(need, useNavigation.getState().board);
  if (place) selectCard(place[1], { board: place[0] });
}

const visited = new Set<string>();

/** Open the first in the queue that this round has not been to. Says whether there was one. */
export function goToNext(): boolean {
  let needs = NOBODY;
  watchTopic("needs", {}, (queue) => {
    needs = queue;
  })();
  const { board, card } = useNavigation.getState();
  const open = needs.find(({ cards }) => cards[board ?? ""] === card);
  if (needs.every((need) => need === open || visited.has(need.id))) visited.clear();
  const next = needs.find((need) => need !== open && !visited.has(need.id)) ?? open;
  if (!next) return false;
  visited.add(next.id);
  goTo(next);
  focusDetails();
  return true;
}
