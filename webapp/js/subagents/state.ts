/** Which subagent is open, and the words for how one is doing. */
import { create } from "zustand";
import type { Subagent } from "../generated/core";
import { selectCard } from "../shell";
import type { Tone } from "../ui";

export const TAB = "subagents";

export const STATES: Record<Subagent["state"], { word: string; tone: Tone | "hollow" }> = {
  running: { word: "Working", tone: "good" },
  done: { word: "Done", tone: "neutral" },
  failed: { word: "Failed", tone: "danger" },
  stopped: { word: "Stopped", tone: "hollow" },
  ended: { word: "Ended", tone: "hollow" },
};

/** The id of the open subagent, if one is. */
export const useOpened = create<{ id: string | null }>(() => ({ id: null }));

/** Open a card's subagents at one of them or, with null, at the list. */
export function openSubagent(card: string, id: string | null): void {
  useOpened.setState({ id });
  selectCard(card, { tab: TAB });
}

export const isWorkflow = (agent: Subagent) => agent.workflow === agent.id;
