/** Tree, grid and radial layouts. Each takes nodes and gives the centre of each. */
import dagre from "@dagrejs/dagre";
import { boundsOf, centredOn, frameAround, membersOf } from "./geometry";
import { byId, type Graph, type GraphNode, type Point, putNodes } from "./model";

export const MODES = ["tree", "grid", "radial"] as const;

export interface LayoutOptions {
  mode: (typeof MODES)[number];
  root?: string;
  ids?: string[];
  direction?: string;
  /** The ids in each group, by the group's id. It defaults to what lies inside each frame. */
  members?: Map<string, string[]>;
}

type Centres = Map<string, Point>;

/** dagre's time grows much faster than the graph, so past this size a spanning tree is laid out instead. */
const DAGRE_LIMIT = 400;
const GAP = 28;
const RANK_GAP = 80;

interface Branch {
  node: GraphNode;
  depth: number;
  parent?: Branch;
  /** Its share of the leaves, and where that share starts and where its next child's does. */
  leaves: number;
  start: number;
  next: number;
}

/** A breadth-first spanning forest, parents first. It grows from `root`, then from nodes that nothing points to. */
function forest({ nodes, edges }: Graph, root?: string): Branch[] {
  const known = byId(nodes);
  const neighbours = new Map(nodes.map((node) => [node.id, [] as string[]]));
  for (const { from, to } of edges) neighbours.get(from)?.push(to);
  if (root) for (const { from, to } of edges) neighbours.get(to)?.push(from);
  const targets = new Set(edges.map((edge) => edge.to));
  const sources = nodes.filter((node) => !targets.has(node.id));
  const branches = new Map<string, Branch>();
  function reach(id: string | undefined, parent?: Branch): Branch[] {
    const node = known.get(id ?? "");
    if (!node || branches.has(node.id)) return [];
    const branch = { node, parent, depth: parent ? parent.depth + 1 : 0, leaves: 0, start: 0, next: 0 };
    branches.set(node.id, branch);
    return [branch];
  }
  for (const id of [root, ...[...sources, ...nodes].map((node) => node.id)]) {
    const queue = reach(id);
    for (const branch of queue) {
      for (const next of neighbours.get(branch.node.id) ?? []) queue.push(...reach(next, branch));
    }
  }
  const all = [...branches.values()];
  for (const branch of all.toReversed()) {
    branch.leaves ||= 1;
    if (branch.parent) branch.parent.leaves += branch.leaves;
  }
  const ground = { next: 0 };
  for (const branch of all) {
    const parent = branch.parent ?? ground;
    branch.start = branch.next = parent.next;
    parent.next += branch.leaves;
  }
  return all;
}

function cellOf(nodes: GraphNode[]) {
  const { w, h } = boundsOf(nodes.map((node) => ({ ...node, x: 0, y: 0 })));
  return { w: w + GAP, h: h + GAP };
}

function spanningTree(graph: Graph, { root, direction }: LayoutOptions): Centres {
  const { w, h } = cellOf(graph.nodes);
  const centre = ({ depth, start, leaves }: Branch) =>
    direction === "down"
      ? { x: (start + leaves / 2) * w, y: depth * (h + RANK_GAP) }
      : { x: depth * (w + RANK_GAP), y: (start + leaves / 2) * h };
  return new Map(forest(graph, root).map((branch) => [branch.node.id, centre(branch)]));
}

function tree(graph: Graph, options: LayoutOptions): Centres {
  if (options.root || graph.nodes.length + graph.edges.length > DAGRE_LIMIT)
    return spanningTree(graph, options);
  const rankdir = options.direction === "down" ? "TB" : "LR";
  const layered = new dagre.graphlib.Graph({ compound: Boolean(options.members?.size) }).setGraph({
    rankdir,
    nodesep: GAP,
    ranksep: 64,
  });
  // dagre keeps nodes in plain objects, where an id such as "constructor" would clash.
  const key = (id: string) => `n:${id}`;
  for (const { id, w, h } of graph.nodes) layered.setNode(key(id), { width: w, height: h });
  for (const [group, ids] of options.members ?? []) {
    const present = ids.filter((id) => id !== group && layered.hasNode(key(id)));
    if (present.length) layered.setNode(`g:${group}`, {});
    for (const id of present) layered.setParent(key(id), `g:${group}`);
  }
  for (const { from, to, label = "" } of graph.edges) {
    layered.setEdge(key(from), key(to), {
      width: Math.min(label.length * 7, 200),
      height: label ? 16 : 0,
      labelpos: "c",
    });
  }
  dagre.layout(layered);
  return new Map(graph.nodes.map(({ id }) => [id, layered.node(key(id)) as Point]));
}

function grid({ nodes }: Graph): Centres {
  const { w, h } = cellOf(nodes);
  const columns = Math.ceil(Math.sqrt((nodes.length * (h + GAP) * 1.6) / (w + GAP)));
  const centre = (index: number) => ({
    x: (index % columns) * (w + GAP),
    y: Math.floor(index / columns) * (h + GAP),
  });
  return new Map(nodes.map((node, index) => [node.id, centre(index)]));
}

function radial(graph: Graph, { root }: LayoutOptions): Centres {
  const branches = forest(graph, root);
  const roots = branches.filter((branch) => !branch.parent);
  const leaves = roots.reduce((sum, branch) => sum + branch.leaves, 0);
  const { w, h } = cellOf(graph.nodes);
  const ringOf = (branch: Branch) => branch.depth + Number(roots.length > 1);
  // Each ring is wide enough for its narrowest slice to hold a node. Circles are stretched to the nodes' shape.
  const radii: number[] = [];
  for (const branch of branches) {
    radii[ringOf(branch)] = Math.max(radii[ringOf(branch)] ?? 0, leaves / branch.leaves / 4.4);
  }
  radii[0] = 0;
  for (let ring = 1; ring < radii.length; ring++)
    radii[ring] = Math.max(radii[ring] ?? 0, (radii[ring - 1] ?? 0) + 1.1);
  const centre = (branch: Branch) => {
    const angle = ((branch.start + branch.leaves / 2) / leaves - 0.5) * 2 * Math.PI;
    const radius = radii[ringOf(branch)] ?? 0;
    return { x: Math.cos(angle) * radius * w, y: Math.sin(angle) * radius * (h + GAP) };
  };
  return new Map(branches.map((branch) => [branch.node.id, centre(branch)]));
}

/** Lays out some or all nodes where they are, and draws each group's frame around its members again. */
export function arrange(graph: Graph, options: LayoutOptions): Graph {
  const chosen = options.ids?.length ? new Set(options.ids) : undefined;
  const nodes = graph.nodes.filter((node) => node.kind !== "group" && (chosen?.has(node.id) ?? true));
  if (!nodes.length) return graph;
  const ids = new Set(nodes.map((node) => node.id));
  const edges = graph.edges.filter(({ from, to }) => from !== to && ids.has(from) && ids.has(to));
  const groups = graph.nodes.filter((node) => node.kind === "group");
  const inside = (group: GraphNode) =>
    membersOf(group, graph.nodes)
      .filter((node) => node.kind !== "group")
      .map((node) => node.id);
  const members = options.members ?? new Map(groups.map((group) => [group.id, inside(group)]));
  const centres = { tree, grid, radial }[options.mode]({ nodes, edges }, { ...options, members });
  const placed = nodes.map((node) => centredOn(node, centres.get(node.id) ?? node));
  const [was, now] = [boundsOf(nodes), boundsOf(placed)];
  const moved = byId(
    placed.map((node) => ({ ...node, x: node.x + was.x - now.x, y: node.y + was.y - now.y })),
  );
  const all = byId([...graph.nodes, ...moved.values()]);
  const frames = groups.flatMap((group) => {
    const held = members.get(group.id) ?? [];
    if (!held.some((id) => moved.has(id))) return [];
    return { ...group, ...frameAround(held.flatMap((id) => all.get(id) ?? [])) };
  });
  return putNodes(graph, [...moved.values(), ...frames]);
}
