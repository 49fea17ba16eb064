/** The graph as plain, immutable data, and the edits to it. */
import type { Fields } from "@lets/client";
import { fitSize } from "./measure";

const NODE_KINDS = ["idea", "step", "decision", "data", "note", "image", "group"] as const;
export const EDGE_KINDS = ["dashed", "dotted", "bold", "muted"] as const;
export type NodeKind = (typeof NODE_KINDS)[number];
export type Point = { x: number; y: number };
export type Box = Point & { w: number; h: number };

export interface GraphNode extends Box {
  id: string;
  label: string;
  kind: NodeKind;
  color?: string;
  text?: string;
  image?: string;
  meta?: unknown;
}

export interface GraphEdge {
  id: string;
  from: string;
  to: string;
  label?: string;
  kind?: string;
}

export interface Graph {
  nodes: GraphNode[];
  edges: GraphEdge[];
}

export const EMPTY: Graph = { nodes: [], edges: [] };
const MAX_COORDINATE = 1e7;

export const newId = (prefix: string) => prefix + crypto.randomUUID().slice(0, 8);
export const byId = <Item extends { id: string }>(items: Item[]) =>
  new Map(items.map((item) => [item.id, item]));
export const words = (value: unknown) =>
  typeof value === "string" || typeof value === "number" ? `${value}` : "";

/** A whole number from a command's field, which may be a numeric string. */
export function coordinate(value: unknown): number | undefined {
  const number = Number.parseFloat(words(value));
  return Math.abs(number) < MAX_COORDINATE ? Math.round(number) : undefined;
}

/** `node` with the valid fields of `patch`. It is sized to its words again unless the patch gives a size. */
export function patchNode(node: GraphNode, patch: Fields): GraphNode {
  const next = { ...node, x: coordinate(patch.x) ?? node.x, y: coordinate(patch.y) ?? node.y };
  if ("label" in patch) next.label = words(patch.label);
  if ("meta" in patch) next.meta = patch.meta ?? undefined;
  next.kind = NODE_KINDS.find((kind) => kind === patch.kind) ?? node.kind;
  for (const key of ["color", "text", "image"] as const) {
    if (key in patch) next[key] = words(patch[key]) || undefined;
  }
  const reworded = next.label !== node.label || next.text !== node.text || next.kind !== node.kind;
  const keepsSize = node.w > 0 && (!reworded || (next.kind === node.kind && isFrame(next)));
  const { w, h } = keepsSize ? node : fitSize(next);
  return { ...next, w: Math.max(coordinate(patch.w) ?? w, 24), h: Math.max(coordinate(patch.h) ?? h, 24) };
}

/** Groups and images have the size that they were given, not that of their words. */
export const isFrame = (node: GraphNode) => node.kind === "group" || node.kind === "image";

export function makeNode(fields: Fields): GraphNode {
  const id = words(fields.id) || newId("n");
  const kind = fields.image ? "image" : "idea";
  return patchNode({ id, label: words(fields.id), kind, x: 0, y: 0, w: 0, h: 0 }, fields);
}

/** Replaces the nodes that exist and adds the others. */
export function putNodes(graph: Graph, nodes: GraphNode[]): Graph {
  return nodes.length ? { ...graph, nodes: [...byId([...graph.nodes, ...nodes]).values()] } : graph;
}

/** Adds edges. One with the id or the two ends of an existing edge updates it. Dangling ones are set aside. */
export function putEdges(graph: Graph, given: Fields[]) {
  const pairOf = (edge: { from: string; to: string }) => JSON.stringify([edge.from, edge.to]);
  const nodes = byId(graph.nodes);
  const edges = byId(graph.edges);
  const pairs = new Map(graph.edges.map((edge) => [pairOf(edge), edge.id]));
  const put: GraphEdge[] = [];
  const missing: string[] = [];
  for (const fields of given) {
    const ends = { from: words(fields.from), to: words(fields.to) };
    const absent = [ends.from, ends.to].filter((id) => !nodes.has(id));
    missing.push(...absent);
    if (absent.length) continue;
    const id = pairs.get(pairOf(ends)) ?? (words(fields.id) || newId("e"));
    const old = edges.get(id);
    const edge: GraphEdge = { ...old, id, ...ends };
    if ("label" in fields) edge.label = words(fields.label) || undefined;
    if ("kind" in fields) edge.kind = EDGE_KINDS.find((kind) => kind === fields.kind);
    if (old) pairs.delete(pairOf(old));
    pairs.set(pairOf(edge), id);
    edges.set(id, edge);
    put.push(edge);
  }
  return { graph: put.length ? { ...graph, edges: [...edges.values()] } : graph, put, missing };
}

/** Removes nodes, with the edges that touch them, and edges. */
export function remove(graph: Graph, nodeIds: string[], edgeIds: string[]): Graph {
  const [nodesGone, edgesGone] = [new Set(nodeIds), new Set(edgeIds)];
  const nodes = graph.nodes.filter((node) => !nodesGone.has(node.id));
  const edges = graph.edges.filter(
    ({ id, from, to }) => !(edgesGone.has(id) || nodesGone.has(from) || nodesGone.has(to)),
  );
  return nodes.length + edges.length < graph.nodes.length + graph.edges.length ? { nodes, edges } : graph;
}

/** The ids of the nodes and edges that differ. */
export function diff(before: Graph, after: Graph) {
  const itemsOf = (graph: Graph) => byId<{ id: string }>([...graph.nodes, ...graph.edges]);
  const [old, current] = [itemsOf(before), itemsOf(after)];
  return {
    added: [...current.keys()].filter((id) => !old.has(id)),
    removed: [...old.keys()].filter((id) => !current.has(id)),
    updated: [...current.keys()].filter((id) => old.has(id) && old.get(id) !== current.get(id)),
  };
}
