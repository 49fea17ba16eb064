/** This window's connection to Claude, and the reports that follow the board's state. */
import { Lets } from "@lets/client";
import { board, selection, useBoard } from "./board";
import { viewport } from "./camera";
import { diff } from "./model";

const CHANGED_DEBOUNCE_MS = 400;
const SELECT_DEBOUNCE_MS = 200;

export const lets = Lets.connect({ version: "1.0.0", caps: ["entity", "chat", "components", "media.image"] });

export const snapshot = () => ({ rev: board().rev, ...board().graph, viewport: viewport() });

export function selected() {
  const nodes = selection();
  return { ids: nodes.map((node) => node.id), labels: nodes.map((node) => node.label) };
}

export function debounced(ms: number, action: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, ms);
  };
}

export function reportChanges(): void {
  let reported = board().graph;
  const reportGraph = debounced(CHANGED_DEBOUNCE_MS, () => {
    const { rev, graph } = board();
    const summary = { nodes: graph.nodes.length, edges: graph.edges.length };
    const changes = diff(reported, graph);
    // A long list of ids would cost tokens and tell Claude no more than a snapshot does.
    const brief = Object.values(changes).flat().length <= 100;
    lets.emit("graph.changed", { rev, summary, diff: brief ? changes : undefined });
    reported = graph;
  });
  const reportSelection = debounced(SELECT_DEBOUNCE_MS, () => lets.emit("graph.node.select", selected()));
  useBoard.subscribe((now, before) => {
    if (now.graph !== before.graph) reportGraph();
    if (now.selectedNodes !== before.selectedNodes) reportSelection();
  });
}
