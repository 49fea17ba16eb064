/** The board as React Flow's nodes and edges, and its changes as edits. Unchanged items keep their identity. */
import type { Edge, EdgeChange, Node, NodeChange, OnEdgesChange, OnNodesChange } from "@xyflow/react";
import { Position } from "@xyflow/react";
import { create } from "zustand";
import { type Board, board, useBoard } from "../board";
import { ANIMATION_MS } from "../camera";
import { update } from "../edits";
import { membersOf } from "../geometry";
import { byId, type GraphEdge, type GraphNode } from "../model";

export type FlowNode = Node<{ node: GraphNode; editing: boolean; highlight?: string }>;
export type FlowEdge = Edge<{ edge: GraphEdge; twoWay: boolean; highlight?: string }>;

/** Past this many nodes, moving them all at once would stutter, so they jump. */
const ANIMATED_NODES = 250;

export const useFlow = create(() => ({ nodes: [] as FlowNode[], edges: [] as FlowEdge[], gliding: false }));

function reuse<Item extends FlowNode | FlowEdge>(old: Item | undefined, selected: boolean, data: object) {
  const same = ([key, value]: [string, unknown]) => Reflect.get(old?.data ?? {}, key) === value;
  return old?.selected === selected && Object.entries(data).every(same) ? old : undefined;
}

function flowNodes({ graph, held, editing, selectedNodes, highlights }: Board): FlowNode[] {
  const old = byId(useFlow.getState().nodes);
  const isDraft = editing && !graph.nodes.some(({ id }) => id === editing.node.id);
  return (isDraft ? [...graph.nodes, editing.node] : graph.nodes).map((stored) => {
    const node = held.get(stored.id) ?? stored;
    const { id, x, y, w: width, h: height } = node;
    const selected = selectedNodes.has(id);
    const data = { node, editing: editing?.node.id === id, highlight: highlights.get(id)?.color };
    return (
      reuse(old.get(id), selected, data) ?? {
        id,
        type: "shape",
        position: { x, y },
        width,
        height,
        measured: { width, height },
        handles: [{ type: "source", position: Position.Right, x: width, y: height / 2 }],
        selected,
        zIndex: data.editing ? 2 : -Number(node.kind === "group"),
        className: node.kind === "group" ? "frame" : undefined,
        ariaLabel: `${node.kind}: ${node.label}`,
        data,
      }
    );
  });
}

function flowEdges({ graph, selectedEdges, highlights }: Board): FlowEdge[] {
  const old = byId(useFlow.getState().edges);
  const pairs = new Set(graph.edges.map(({ from, to }) => `${from}\n${to}`));
  return graph.edges.map((edge) => {
    const { id, from, to } = edge;
    const selected = selectedEdges.has(id);
    const data = { edge, twoWay: pairs.has(`${to}\n${from}`), highlight: highlights.get(id)?.color };
    return (
      reuse(old.get(id), selected, data) ?? { id, type: "link", source: from, target: to, selected, data }
    );
  });
}

let drawn: Board | undefined;
let frame = 0;
let glideTimer: ReturnType<typeof setTimeout> | undefined;

function draw(): void {
  cancelAnimationFrame(frame);
  frame = 0;
  const now = board();
  const changed = now.graph !== drawn?.graph;
  const sameEdges =
    !changed && now.selectedEdges === drawn?.selectedEdges && now.highlights === drawn.highlights;
  const glides = changed
    ? now.animated && now.graph.nodes.length <= ANIMATED_NODES
    : useFlow.getState().gliding;
  drawn = now;
  useFlow.setState({
    nodes: flowNodes(now),
    gliding: glides && !now.held.size,
    ...(!sameEdges && { edges: flowEdges(now) }),
  });
  if (!changed) return;
  clearTimeout(glideTimer);
  glideTimer = setTimeout(() => useFlow.setState({ gliding: false }), ANIMATION_MS + 100);
}

/** Draws the board from now on. The person's edits show at once, and a burst of Claude's once a frame. */
export function followBoard(): () => void {
  draw();
  return useBoard.subscribe((now, before) => {
    if (now.animated && now.graph !== before.graph) frame ||= requestAnimationFrame(draw);
    else draw();
  });
}

function selecting(selected: ReadonlySet<string>, changes: (NodeChange | EdgeChange)[]): ReadonlySet<string> {
  const toggles = changes.filter((change) => change.type === "select");
  if (!toggles.length) return selected;
  const next = new Set(selected);
  for (const { id, selected: on } of toggles) next[on ? "add" : "delete"](id);
  return next;
}

export const onEdgeChanges: OnEdgesChange<FlowEdge> = (changeset) => {
  useBoard.setState({ selectedEdges: selecting(board().selectedEdges, changeset.toArray()) });
};

/** Selects, and moves or resizes. A gesture is drawn as it goes, and becomes one edit at its end. */
export const onNodeChanges: OnNodesChange<FlowNode> = (changeset) => {
  const changes = changeset.toArray();
  const { graph, selectedNodes } = board();
  const selected = selecting(selectedNodes, changes);
  if (selected !== selectedNodes) useBoard.setState({ selectedNodes: selected });
  const resize = changes.find((change) => change.type === "dimensions" && change.resizing !== undefined);
  const moves = changes.filter((change) => change.type === "position");
  if (!resize && !moves.length) return;

  const stored = byId(graph.nodes);
  const held = new Map(board().held);
  for (const { id, position } of moves) {
    const node = stored.get(id);
    if (!node || !position) continue;
    const [dx, dy] = [Math.round(position.x) - node.x, Math.round(position.y) - node.y];
    const carried = node.kind === "group" && !resize ? membersOf(node, graph.nodes) : [];
    for (const moved of [node, ...carried])
      held.set(moved.id, { ...moved, x: moved.x + dx, y: moved.y + dy });
  }
  if (resize?.type === "dimensions" && resize.dimensions) {
    const node = held.get(resize.id) ?? stored.get(resize.id);
    if (node)
      held.set(node.id, {
        ...node,
        w: Math.round(resize.dimensions.width),
        h: Math.round(resize.dimensions.height),
      });
  }
  const goesOn = resize?.type === "dimensions" ? resize.resizing : moves.some((move) => move.dragging);
  if (!goesOn)
    update([...held.values()].map(({ id, x, y, w, h }) => [id, resize ? { x, y, w, h } : { x, y }]));
  useBoard.setState({ held: goesOn ? held : new Map() });
};
