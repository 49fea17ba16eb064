/** The open board, and whether it can be changed. */
import { create } from "zustand";
import type { BoardView, CardView } from "../generated/core";
import { useLink, useTopic, useTopicPart } from "../link";
import { messageOf } from "../ui";
import { useNavigation } from "./navigation";

/** The open board: undefined while it loads, null if there is no such board. It changes with every card. */
export function useBoard(): BoardView | null | undefined {
  const board = useNavigation((at) => at.board);
  return useTopic("board", board === null ? null : { board });
}

/** One card. The component is redrawn only when that card changes. */
export function useCard(board: string, card: string): CardView | undefined {
  return useTopicPart("board", { board }, (view) => view?.cards[card]);
}

/** True in a snapshot, where controls that change anything are left out. */
export function useReadOnly(): boolean {
  return useLink().state === "snapshot";
}

/** A `disabledReason` for controls that act on a chat, or null while they can. */
export function useAwayReason(): string | null {
  return useLink().state === "away" ? "talkboard is not running, so no chat can be reached." : null;
}

const ON_BOARD = "";

/** The latest failure of work that had no form to show it in, by card id. */
const useFailures = create<Record<string, string | undefined>>(() => ({}));

/** Show work's failure until it is dismissed: on `card` if one is given, else above the board. */
export async function attempt(work: unknown, card: string = ON_BOARD): Promise<void> {
  dismissFailure(card);
  try {
    await work;
  } catch (error) {
    useFailures.setState({ [card]: messageOf(error) });
  }
}

export function useFailure(card: string = ON_BOARD): string | undefined {
  return useFailures((failures) => failures[card]);
}

export function dismissFailure(card: string = ON_BOARD): void {
  if (useFailures.getState()[card]) useFailures.setState({ [card]: undefined });
}

/** What starts the talkboard that this page belongs to. */
export const START_COMMAND = location.port === "8791" ? "talkboard" : `talkboard --port ${location.port}`;
