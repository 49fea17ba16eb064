/** The board's state: the graph, its undo history, and what is selected or being edited. */
import type { Card } from "@lets/shell";
import { create } from "zustand";
import { EMPTY, type Graph, type GraphNode } from "./model";

const UNDO_STEPS = 50;
/** Claude's commands that follow each other this closely are undone together. */
const BURST_MS = 120;

export interface Board {
  graph: Graph;
  rev: number;
  past: Graph[];
  future: Graph[];
  /** Whether the last change is shown as a movement, which a drag is not. */
  animated: boolean;
  selectedNodes: ReadonlySet<string>;
  selectedEdges: ReadonlySet<string>;
  /** Nodes in the middle of a drag or resize, as they are drawn. */
  held: ReadonlyMap<string, GraphNode>;
  /** The node whose words are being typed. One that is not in the graph yet joins it once it has some. */
  editing: { node: GraphNode; parent?: string } | null;
  highlights: ReadonlyMap<string, { color: string }>;
  cards: Card[];
  asking: boolean;
}

export const useBoard = create<Board>(() => ({
  graph: EMPTY,
  rev: 0,
  past: [],
  future: [],
  animated: false,
  selectedNodes: new Set(),
  selectedEdges: new Set(),
  held: new Map(),
  editing: null,
  highlights: new Map(),
  cards: [],
  asking: false,
}));

export const board = useBoard.getState;
export const findNode = (id: string) => board().graph.nodes.find((node) => node.id === id);
export const selection = () => board().graph.nodes.filter((node) => board().selectedNodes.has(node.id));

let burstEnds = 0;

function surviving(selected: ReadonlySet<string>, items: { id: string }[]): ReadonlySet<string> {
  if (!selected.size) return selected;
  const alive = new Set(items.map((item) => item.id));
  const kept = [...selected].filter((id) => alive.has(id));
  return kept.length === selected.size ? selected : new Set(kept);
}

function show(graph: Graph, rest: Pick<Board, "past" | "future" | "animated">): void {
  useBoard.setState(({ rev, selectedNodes, selectedEdges }) => ({
    ...rest,
    graph,
    rev: rev + 1,
    selectedNodes: surviving(selectedNodes, graph.nodes),
    selectedEdges: surviving(selectedEdges, graph.edges),
  }));
}

/** Makes `next` the graph, as one step of undo. */
export function commit(next: Graph, by: "person" | "claude", animated = by === "claude"): void {
  const { graph, past } = board();
  if (next === graph) return;
  const sameBurst = by === "claude" && performance.now() < burstEnds;
  show(next, { past: sameBurst ? past : [...past, graph].slice(-UNDO_STEPS), future: [], animated });
  burstEnds = by === "claude" ? performance.now() + BURST_MS : 0;
}

export function undo(): void {
  const { graph, past, future } = board();
  const previous = past.at(-1);
  burstEnds = 0;
  if (previous) show(previous, { past: past.slice(0, -1), future: [graph, ...future], animated: true });
}

export function redo(): void {
  const { graph, past, future } = board();
  burstEnds = 0;
  if (future[0]) show(future[0], { past: [...past, graph], future: future.slice(1), animated: true });
}

export function select(nodes: { id: string }[]): void {
  useBoard.setState({ selectedNodes: new Set(nodes.map((node) => node.id)), selectedEdges: new Set() });
}
