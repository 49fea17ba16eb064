/** The topics that the page watches, looked up in a snapshot. */
import type { SavedThread, Snapshot } from "../generated/core";
import type { StillTopics } from "../link/still";

export function threadOf({ threads }: Snapshot, one: string, other: string): SavedThread | undefined {
  return threads.find(({ source, target }) => [source, target].every((end) => end === one || end === other));
}

export function topicsOf(snapshot: Snapshot): StillTopics {
  const { board, threads, timeline } = snapshot;
  const { id, name, folder } = board;
  const texts = new Map(threads.flatMap(({ entries }) => entries.map((entry) => [entry.id, entry.text])));
  const row = { id, name, folder, label: folder, cards: Object.keys(board.cards).length, problem: null };
  return {
    overview: () => ({ boards: [row], troubles: [], version: "" }),
    board: (args) => (args.board === id ? board : null),
    conversation({ source, target, limit, around }) {
      const { entries = [], said = [] } = threadOf(snapshot, source, target) ?? {};
      const line = said.find(({ id }) => id === around);
      const middle = entries.findIndex(({ id, at }) => (line ? at >= line.at : id === around));
      const wanted = middle < 0 ? entries.length : Math.max(limit, middle + Math.ceil(limit / 2));
      const end = Math.min(entries.length, wanted);
      const earlier = Math.max(0, end - limit);
      return { entries: entries.slice(earlier, end), earlier, later: entries.length - end, complete: true };
    },
    timeline: () => ({ moments: timeline, complete: true }),
    message_text: (args) => texts.get(args.id) ?? null,
  };
}
