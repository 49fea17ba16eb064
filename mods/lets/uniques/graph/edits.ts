/** What the person does to the board. Each edit is one step of undo, and Claude is told of it. */
import type { Fields } from "@lets/client";
import type { Media } from "@lets/shell";
import { board, commit, findNode, select, selection, useBoard } from "./board";
import { frame, reveal, visibleBox } from "./camera";
import { besides, centredOn, centreOf, frameAround, freePlace } from "./geometry";
import { arrange, type LayoutOptions } from "./layout";
import { lets } from "./link";
import type { GraphEdge, GraphNode, NodeKind, Point } from "./model";
import { byId, makeNode, newId, patchNode, putEdges, putNodes, remove } from "./model";

const IMAGE_SIZE = 280;
const DUPLICATE_OFFSET = 32;

function add(nodes: GraphNode[], edges: Fields[] = []): void {
  const { graph, put } = putEdges(putNodes(board().graph, nodes), edges);
  commit(graph, "person");
  for (const node of nodes) lets.emit("graph.node.create", { node });
  for (const edge of put) lets.emit("graph.edge.create", { edge });
  if (nodes.length) select(nodes);
}

/** Patches nodes by id. A patch that changes nothing is left out. */
export function update(patches: [id: string, patch: Fields][]): void {
  const nodes = byId(board().graph.nodes);
  const changed = patches.flatMap(([id, patch]) => {
    const node = nodes.get(id);
    const same = ([key, value]: [string, unknown]) =>
      (node?.[key as keyof GraphNode] ?? "") === (value ?? "");
    if (!node || Object.entries(patch).every(same)) return [];
    lets.emit("graph.node.update", { id, patch });
    return patchNode(node, patch);
  });
  commit(putNodes(board().graph, changed), "person");
}

export const restyle = (patch: Fields) => update(selection().map((node) => [node.id, patch]));
export const connect = (from: string, to: string) => add([], [{ from, to }]);
export const updateEdge = (edge: GraphEdge, patch: Fields) => add([], [{ ...edge, ...patch }]);

/** Turns an edge round. If one runs the other way already, the two change places. */
export function reverse({ id, from, to, label, kind }: GraphEdge): void {
  const other = board().graph.edges.find((edge) => edge.from === to && edge.to === from);
  const swapped = other ? [{ from, to, label: other.label, kind: other.kind }] : [];
  add([], [{ id, from: to, to: from, label, kind }, ...swapped]);
}

/** Connects the selected nodes in the order in which they were selected. */
export function connectSelection(): void {
  const ids = [...board().selectedNodes];
  add(
    [],
    ids.slice(1).map((to, index) => ({ from: ids[index], to })),
  );
}

/** Starts typing a new node: at a point, beside its parent, or in the middle of the view. */
export function startNode(kind: NodeKind, { at, parent }: { at?: Point; parent?: string } = {}): void {
  const blank = centredOn(makeNode({ kind }), at ?? centreOf(visibleBox()));
  const neighbour = findNode(parent ?? "");
  let node = at ? blank : freePlace(neighbour ? besides(blank, neighbour) : blank, board().graph.nodes);
  if (kind === "group") {
    node = { ...node, label: "Group", ...(selection().length ? frameAround(selection()) : {}) };
    add([node]);
  }
  useBoard.setState({ editing: { node, parent } });
  reveal([node]);
}

export function startRenaming(node: GraphNode | undefined): void {
  if (node) useBoard.setState({ editing: { node } });
}

export const wordsOf = ({ label, text }: GraphNode) => (text ? `${label}\n${text}` : label);

/** Ends the typing. The first line is the label and the rest is the text. Without words, nothing changes. */
export function finishTyping(typed = ""): void {
  const { editing } = board();
  useBoard.setState({ editing: null });
  if (!editing || !typed.trim() || typed === wordsOf(editing.node)) return;
  const { node, parent } = editing;
  const [label = "", ...rest] = typed.trim().split("\n");
  const text = rest.join("\n").trim();
  const patch = { label: label.trim(), ...((text || node.text) && { text }) };
  if (findNode(node.id)) update([[node.id, patch]]);
  else add([patchNode(node, patch)], parent ? [{ from: parent, to: node.id }] : []);
}

export function addImage({ url, path, mime, w = IMAGE_SIZE, h = IMAGE_SIZE, blob }: Media): void {
  const label = blob instanceof File ? blob.name : "Image";
  const scale = Math.min(IMAGE_SIZE / Math.max(w, h), 1);
  const picture = { image: url, w: Math.max(w * scale, 96), h: Math.max(h * scale, 48) + 28 };
  const made = makeNode({
    label,
    meta: { path },
    ...(mime.startsWith("image/") ? picture : { kind: "data" }),
  });
  const node = freePlace(centredOn(made, centreOf(visibleBox())), board().graph.nodes);
  add([node]);
  reveal([node]);
}

export function duplicate(): void {
  const copyOf = (node: GraphNode) => ({
    ...node,
    id: newId("n"),
    x: node.x + DUPLICATE_OFFSET,
    y: node.y + DUPLICATE_OFFSET,
  });
  const copies = new Map(selection().map((node) => [node.id, copyOf(node)]));
  const edges = board().graph.edges.filter(({ from, to }) => copies.has(from) && copies.has(to));
  const copyEdge = ({ from, to, label, kind }: GraphEdge) => ({
    label,
    kind,
    from: copies.get(from)?.id,
    to: copies.get(to)?.id,
  });
  add([...copies.values()], edges.map(copyEdge));
}

export function removeSelection(): void {
  const { graph, selectedNodes, selectedEdges } = board();
  commit(remove(graph, [...selectedNodes], [...selectedEdges]), "person");
  if (selectedNodes.size) lets.emit("graph.node.delete", { ids: [...selectedNodes] });
  if (selectedEdges.size) lets.emit("graph.edge.delete", { ids: [...selectedEdges] });
}

/** Lays out the selection if there are several nodes in it, or else everything. One selected node is a radial's hub. */
export function tidy(mode: LayoutOptions["mode"], direction?: string): void {
  const ids = [...board().selectedNodes];
  const scope = ids.length > 1 ? { ids } : { root: mode === "radial" ? ids[0] : undefined };
  commit(arrange(board().graph, { mode, direction, ...scope }), "person", true);
  if (ids.length > 1) reveal(selection());
  else frame(board().graph.nodes);
}
