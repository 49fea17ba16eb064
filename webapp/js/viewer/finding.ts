/** Filtering a snapshot's texts by the words typed. */
import type { Snapshot } from "../generated/core";

/** One text, and where it is: on a card, or between two. */
export interface Findable {
  label: string;
  text: string;
  cards: [card: string] | [source: string, target: string];
  anchor?: string;
  at?: number;
}

export interface Found extends Findable {
  /** The first word that was asked for, and what stands around it. */
  excerpt: [before: string, word: string, after: string];
}

/** Cards, then arrows, then all that was said, newest first. */
export function findables({ board, threads, chats }: Snapshot): Findable[] {
  const title = (id: string) => board.cards[id]?.title ?? "";
  const cards = Object.values(board.cards).map(({ id, title, chat }): Findable => {
    const facts = [title, chat.name !== title && chat.name, chat.branch, chat.folder_label, chat.detail];
    return { label: `Card: ${title}`, text: facts.filter(Boolean).join(" · "), cards: [id] };
  });
  const arrows = Object.values(board.arrows).map(
    ({ source, target, reason }): Findable => ({
      label: `Arrow: ${title(source)} → ${title(target)}`,
      text: reason,
      cards: [source, target],
    }),
  );
  const between = threads.flatMap(({ source, target, entries, said }) =>
    [...entries, ...said].map((entry): Findable => {
      let label = `The user, to ${title(source)} and ${title(target)}`;
      if ("to" in entry) label = `Note to ${title(entry.to)}`;
      if ("sender" in entry)
        label = `${title(entry.sender)} → ${title(entry.sender === source ? target : source)}`;
      return { label, text: entry.text ?? "", cards: [source, target], anchor: entry.id, at: entry.at };
    }),
  );
  const sent = new Set(between.map(({ text }) => text)); // the receiver's own messages repeat these
  const own = chats.flatMap(({ card, lines }) =>
    lines
      .filter(({ text }) => !sent.has(text))
      .map(({ id, at, text }): Findable => ({ label: title(card), text, cards: [card], anchor: id, at })),
  );
  return [...cards, ...arrows, ...[...between, ...own].sort((a, b) => (b.at ?? 0) - (a.at ?? 0))];
}

/** Those that hold every word of `query`, in any case. */
export function find(all: Findable[], query: string): Found[] {
  const words = (query.normalize().match(/\S+/g) ?? []).map(
    (word) => new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "iu"),
  );
  return all.flatMap((each) => {
    const text = each.text.normalize();
    const match = words.every((word) => word.test(text)) && words[0]?.exec(text);
    if (!match) return [];
    const [start, end] = [match.index, match.index + match[0].length];
    const before = (start > 40 ? "…" : "") + text.slice(Math.max(0, start - 40), start);
    return { ...each, excerpt: [before, match[0], text.slice(end, end + 160)] };
  });
}
