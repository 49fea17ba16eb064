/** What Claude does to the board. A command does what it can, then fails with the ids that it did not find. */
import type { Envelope, Fields } from "@lets/client";
import type { Viewport } from "@xyflow/react";
import { board, commit, findNode, useBoard } from "./board";
import { frame, MAX_ZOOM, MIN_ZOOM, moveCamera, reveal, visibleBox } from "./camera";
import { besides, boundsOf, centredOn, centreOf, frameAround, freePlace } from "./geometry";
import { arrange, MODES } from "./layout";
import { debounced, lets, snapshot } from "./link";
import type { Graph, GraphNode } from "./model";
import { byId, coordinate, EMPTY, makeNode, patchNode, putEdges, putNodes, remove, words } from "./model";

const HIGHLIGHT_MS = 4000;

class Missing extends Error {}

const idsIn = (value: unknown) => [value ?? []].flat().map(words);
const hasPosition = (fields: Fields) =>
  coordinate(fields.x) !== undefined && coordinate(fields.y) !== undefined;

function records(value: unknown, what: string): Fields[] {
  const list = value ?? [];
  if (Array.isArray(list) && list.every((item) => item && typeof item === "object")) return list;
  throw new Error(`${what} must be a list of objects`);
}

function failOn(missing: string[]): void {
  if (missing.length) throw new Missing(`not on the board: ${[...new Set(missing)].slice(0, 20).join(", ")}`);
}

function absent(ids: string[], items: { id: string }[]): string[] {
  const known = byId(items);
  return ids.filter((id) => !known.has(id));
}

/** A group that names its `members` is drawn around them. */
function framed(node: GraphNode, fields: Fields, graph: Graph): GraphNode {
  const ids = new Set(idsIn(fields.members));
  const members = graph.nodes.filter(({ id }) => ids.has(id));
  return members.length ? { ...node, ...frameAround(members) } : node;
}

/** Lays out the nodes `ids` as one block, beside a node that they connect to, or else beside all the others. */
function placeBlock(graph: Graph, ids: Set<string>, members: Map<string, string[]>): Graph {
  if (!ids.size) return graph;
  const arranged = arrange(graph, { mode: graph.edges.length ? "tree" : "grid", ids: [...ids], members });
  const block = arranged.nodes.filter((node) => ids.has(node.id));
  const others = graph.nodes.filter((node) => !ids.has(node.id) && !members.has(node.id));
  if (!others.length) return arranged;
  const link = graph.edges.find(({ from, to }) => ids.has(from) !== ids.has(to));
  const neighbour = others.find(({ id }) => id === link?.from || id === link?.to) ?? boundsOf(others);
  const bounds = boundsOf(block);
  const { x, y } = freePlace(besides(bounds, neighbour), others);
  return putNodes(
    graph,
    block.map((node) => ({ ...node, x: node.x + x - bounds.x, y: node.y + y - bounds.y })),
  );
}

function load({ graph: given, merge }: Fields): void {
  if (!given || typeof given !== "object") throw new Error("graph.load needs {graph:{nodes,edges}}");
  const { nodes, edges, viewport } = given as Fields;
  const base = merge ? board().graph : EMPTY;
  const known = byId(base.nodes);
  const entries = records(nodes, "nodes").map((fields) => {
    const old = known.get(words(fields.id));
    return {
      fields,
      node: old ? patchNode(old, fields) : makeNode(fields),
      loose: !old && !hasPosition(fields),
    };
  });
  const joined = putEdges(
    putNodes(
      base,
      entries.map(({ node }) => node),
    ),
    records(edges, "edges"),
  );
  const loose = entries.filter((entry) => entry.loose && entry.node.kind !== "group");
  const groups = entries.filter(({ fields }) => fields.members);
  const members = new Map(groups.map(({ node, fields }) => [node.id, idsIn(fields.members)]));
  const placed = placeBlock(joined.graph, new Set(loose.map(({ node }) => node.id)), members);
  const frames = groups.map(({ node, fields }) => framed(node, fields, placed));
  commit(putNodes(placed, frames), "claude");

  const { x, y, zoom } = (viewport ?? {}) as Viewport;
  const bounded = Math.min(Math.max(zoom, MIN_ZOOM), MAX_ZOOM);
  if (!merge && Number.isFinite(x + y + zoom)) moveCamera({ x, y, zoom: bounded }, false);
  else if (!known.size) frame(board().graph.nodes);
  else for (const { node } of entries) if (!known.has(node.id)) welcome(node.id);
  failOn(joined.missing);
}

const newcomers = new Set<string>();
const revealNewcomers = debounced(80, () => {
  const { graph, held, editing } = board();
  if (!held.size && !editing) reveal(graph.nodes.filter((node) => newcomers.has(node.id)));
  newcomers.clear();
});

/** New nodes come into view together, unless the person has their hands on something. */
function welcome(id: string): void {
  newcomers.add(id);
  revealNewcomers();
}

function setNode(id: unknown, patch: Fields): void {
  const { graph } = board();
  const node = findNode(words(id));
  if (node) commit(putNodes(graph, [framed(patchNode(node, patch), patch, graph)]), "claude");
  else failOn([words(id)]);
}

function addNode(fields: Fields): void {
  const { graph } = board();
  let node = makeNode(fields);
  if (!hasPosition(fields)) {
    const near = findNode(words(fields.near));
    node = freePlace(near ? besides(node, near) : centredOn(node, centreOf(visibleBox())), graph.nodes);
  }
  commit(putNodes(graph, [framed(node, fields, graph)]), "claude");
  welcome(node.id);
}

function highlight({ ids, color, ttl }: Fields): void {
  const { graph, highlights } = board();
  const mark = { color: CSS.supports("color", words(color)) ? words(color) : "var(--lets-warn)" };
  const marked = idsIn(ids).map((id) => [id, mark] as const);
  useBoard.setState({ highlights: new Map(marked.length ? [...highlights, ...marked] : []) });
  const fade = () =>
    useBoard.setState({ highlights: new Map([...board().highlights].filter(([, other]) => other !== mark)) });
  const ms = coordinate(ttl) ?? HIGHLIGHT_MS;
  if (ms > 0) setTimeout(fade, ms);
  failOn(absent(idsIn(ids), [...graph.nodes, ...graph.edges]));
}

const COMMANDS: Record<string, (data: Fields, graph: Graph, envelope: Envelope) => void> = {
  "graph.load": load,
  "graph.clear": () => commit(EMPTY, "claude"),
  "graph.node.add": (data) => (findNode(words(data.id)) ? setNode(data.id, data) : addNode(data)),
  "graph.node.set": ({ id, patch }) => setNode(id, { ...(patch as Fields) }),
  "graph.annotate": ({ id, text }) => setNode(id, { text }),
  "graph.node.remove": ({ ids }, graph) => {
    commit(remove(graph, idsIn(ids), []), "claude");
    failOn(absent(idsIn(ids), graph.nodes));
  },
  "graph.edge.add": (data, graph) => {
    const joined = putEdges(graph, [data]);
    commit(joined.graph, "claude");
    failOn(joined.missing);
  },
  "graph.edge.remove": ({ ids }, graph) => {
    commit(remove(graph, [], idsIn(ids)), "claude");
    failOn(absent(idsIn(ids), graph.edges));
  },
  "graph.layout": (data, graph) => {
    const mode = MODES.find((known) => known === (data.mode ?? "tree"));
    if (!mode) throw new Error(`unknown layout: ${data.mode} (use ${MODES.join(", ")})`);
    const [ids, [root]] = [idsIn(data.ids), idsIn(data.root)];
    commit(arrange(graph, { mode, ids, root, direction: words(data.direction) }), "claude");
    frame(board().graph.nodes);
    failOn(absent([...ids, ...idsIn(data.root)], graph.nodes));
  },
  "graph.focus": ({ ids }, graph) => {
    const wanted = new Set(idsIn(ids));
    frame(graph.nodes.filter((node) => !wanted.size || wanted.has(node.id)));
    failOn(absent([...wanted], graph.nodes));
  },
  "graph.highlight": highlight,
  "graph.snapshot": (_data, _graph, { id }) =>
    lets.emitNow("graph.snapshot", { graph: snapshot() }, { re: id }),
};

export function answerCommands(): void {
  lets.on("graph.*", (data, envelope) => {
    try {
      const command = COMMANDS[envelope.type];
      if (command) command(data, board().graph, envelope);
    } catch (error) {
      if (envelope.ack) throw error;
      const code = error instanceof Missing ? "partial" : "bad_request";
      lets.emit("lip.error", {
        code,
        message: `${envelope.type}: ${(error as Error).message}`,
        re: envelope.id,
      });
    }
  });
}
