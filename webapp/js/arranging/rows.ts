/** The list view's columns, and its sorting and filtering. */

import type { BoardView, CardView, ChatView } from "../generated/core";
import { fold } from "../ui/words";

export interface Row {
  card: CardView;
  arrows: number;
}

const URGENCY: ChatView["state"][] = ["waiting", "working", "idle", "asleep", "unknown", "ended"];
const compareText = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" }).compare;
const byText = (of: (card: CardView) => string | null) => (a: Row, b: Row) =>
  compareText(of(a.card) ?? "", of(b.card) ?? "");

export const COLUMNS = {
  Chat: byText((card) => card.title),
  State: (a: Row, b: Row) => URGENCY.indexOf(a.card.chat.state) - URGENCY.indexOf(b.card.chat.state),
  Since: (a: Row, b: Row) => (b.card.chat.since ?? 0) - (a.card.chat.since ?? 0),
  Doing: byText((card) => card.chat.detail),
  Model: byText((card) => card.chat.model),
  Branch: byText((card) => card.chat.branch),
  Arrows: (a: Row, b: Row) => b.arrows - a.arrows,
};

export interface Query {
  text: string;
  state: ChatView["state"] | "";
  column: keyof typeof COLUMNS;
  reversed: boolean;
}

/** The cards that match every word of the query, in its order. Ties go by title. */
export function listRows({ cards, arrows }: Pick<BoardView, "cards" | "arrows">, query: Query): Row[] {
  const counts = new Map<string, number>();
  for (const { source, target } of Object.values(arrows)) {
    for (const end of [source, target]) counts.set(end, (counts.get(end) ?? 0) + 1);
  }
  const words = fold(query.text).split(/\s+/).filter(Boolean);
  function matches({ title, chat }: CardView): boolean {
    if (query.state && chat.state !== query.state) return false;
    if (words.length === 0) return true;
    const text = fold(
      [
        title,
        chat.name && `@${chat.name}`,
        chat.detail,
        chat.model,
        chat.kind,
        chat.branch,
        chat.worktree,
      ].join(" "),
    );
    return words.every((word) => text.includes(word));
  }
  return Object.values(cards)
    .filter(matches)
    .map((card) => ({ card, arrows: counts.get(card.id) ?? 0 }))
    .sort((a, b) => (query.reversed ? -1 : 1) * COLUMNS[query.column](a, b) || COLUMNS.Chat(a, b));
}
