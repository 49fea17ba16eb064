/** Keeps each window's board in the browser, so that it survives a reload or a closed tab. */
import { useBoard } from "./board";
import { moveCamera } from "./camera";
import { debounced, lets, snapshot } from "./link";

const VERSION = 1;
const PREFIX = "graph.board.";
const BOARDS_KEPT = 8;

type Stored = ReturnType<typeof snapshot> & { version: number; at: number };

function read(key: string): Stored | undefined {
  try {
    const stored = JSON.parse(localStorage.getItem(key) ?? "{}");
    return stored.version === VERSION ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** Restores this window's board and keeps it from then on. Returns a function to call when the view moves. */
export function keepBoard(onFailure: () => void): () => void {
  const key = PREFIX + lets.windowId;
  const stored = read(key);
  if (stored) {
    useBoard.setState({ graph: { nodes: stored.nodes, edges: stored.edges }, rev: stored.rev });
    moveCamera(stored.viewport, false);
  }
  let unsaved = false;
  let pruned = false;

  function prune(): void {
    const others = Object.keys(localStorage).filter((other) => other.startsWith(PREFIX) && other !== key);
    const newestFirst = others
      .map((other) => ({ other, at: read(other)?.at ?? 0 }))
      .sort((a, b) => b.at - a.at);
    for (const { other } of newestFirst.slice(BOARDS_KEPT - 1)) localStorage.removeItem(other);
    pruned = true;
  }

  function save(): void {
    if (!unsaved) return;
    unsaved = false;
    try {
      if (!pruned) prune();
      localStorage.setItem(key, JSON.stringify({ version: VERSION, at: Date.now(), ...snapshot() }));
    } catch {
      onFailure();
    }
  }

  const saveLater = debounced(500, save);
  function changed(): void {
    unsaved = true;
    saveLater();
  }
  useBoard.subscribe((now, before) => now.graph !== before.graph && changed());
  addEventListener("pagehide", save);
  return changed;
}
