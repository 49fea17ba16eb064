/** What can be done with a chat's lets. A failure shows on its card. */
import type { LetsPlan, LetsSession, LetsView } from "../generated/core";
import { act, useTopicPart } from "../link";
import { attempt, type CardProps } from "../shell";
import { openNewTeam } from "../teams";

/** Undefined if the chat does not have lets. */
export function useLets({ board, card }: CardProps): LetsView | undefined {
  return useTopicPart("lets", { board }, (all) => all[card.id]);
}

/** The tab is opened before its address is known, as browsers allow a new one only during the click. */
async function inNewTab(address: () => Promise<string>): Promise<void> {
  const tab = window.open("", "_blank");
  if (!tab) throw new Error("The browser blocked the window. Allow pop-ups for this page.");
  tab.opener = null;
  try {
    tab.location.replace(await address());
  } catch (error) {
    tab.close();
    throw error;
  }
}

export function showWindow({ board, card }: CardProps, window: string): Promise<void> {
  return attempt(
    inNewTab(() => act("window_url", { board, card: card.id, window })),
    card.id,
  );
}

export function resume({ board, card }: CardProps, { id, unique }: LetsSession): Promise<void> {
  return attempt(
    inNewTab(() => act("resume_window", { board, card: card.id, unique, session: id })),
    card.id,
  );
}

export function sketch({ board, card }: CardProps): Promise<void> {
  return attempt(act("ask_to_sketch", { board, card: card.id }), card.id);
}

export function makeTeam({ board, card }: CardProps, plan: LetsPlan): Promise<void> {
  const filling = act("team_from_plan", { board, card: card.id });
  return attempt(
    filling.then((team) => openNewTeam(board, team, `${card.id}.${plan.at}`)),
    card.id,
  );
}
