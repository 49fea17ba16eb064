/** The bar that edits what is selected. */
import { ArrowLeftRight, Copy, Pencil, Spline, Trash2 } from "lucide-react";
import { Tool } from "../../common/TopBar";
import { useBoard } from "../board";
import {
  connectSelection,
  duplicate,
  removeSelection,
  restyle,
  reverse,
  startRenaming,
  updateEdge,
} from "../edits";
import { EDGE_KINDS, type GraphEdge, type GraphNode, isFrame } from "../model";
import { KIND_ICONS } from "./Toolbar";

const COLORS = { Red: "#ef5f7a", Orange: "#ee9440", Green: "#35b87c", Blue: "#4a9df0", Grey: "#8d88a3" };

function NodeTools({ nodes }: { nodes: GraphNode[] }) {
  const all = (key: "kind" | "color", value: string) => nodes.every((node) => node[key] === value);
  return (
    <>
      {!nodes.some(isFrame) && (
        <>
          {KIND_ICONS.map(([kind, icon]) => (
            <Tool
              key={kind}
              icon={icon}
              label={`Change to ${kind}`}
              aria-pressed={all("kind", kind)}
              onClick={() => restyle({ kind })}
            />
          ))}
          <hr />
        </>
      )}
      {Object.entries(COLORS).map(([name, color]) => (
        <button
          key={name}
          type="button"
          className="lets-icon-btn swatch"
          style={{ color }}
          title={name}
          aria-label={name}
          aria-pressed={all("color", color)}
          onClick={() => restyle({ color: all("color", color) ? null : color })}
        />
      ))}
      <hr />
      {nodes.length > 1 ? (
        <Tool icon={Spline} label="Connect" hint="C" onClick={connectSelection} />
      ) : (
        <Tool icon={Pencil} label="Rename" hint="Enter" onClick={() => startRenaming(nodes[0])} />
      )}
      <Tool icon={Copy} label="Duplicate" hint="Ctrl+D" onClick={duplicate} />
    </>
  );
}

function EdgeTools({ edge }: { edge: GraphEdge }) {
  const label = edge.label ?? "";
  const relabel = (typed: string) => typed.trim() !== label && updateEdge(edge, { label: typed.trim() });
  return (
    <>
      <input
        key={edge.id + label}
        className="lets-field"
        aria-label="Edge label"
        placeholder="Label"
        defaultValue={label}
        onBlur={(event) => relabel(event.target.value)}
        onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()}
      />
      <select
        className="lets-field"
        aria-label="Edge kind"
        value={edge.kind ?? "solid"}
        onChange={(event) => updateEdge(edge, { kind: event.target.value })}
      >
        {["solid", ...EDGE_KINDS].map((kind) => (
          <option key={kind}>{kind}</option>
        ))}
      </select>
      <Tool icon={ArrowLeftRight} label="Reverse" onClick={() => reverse(edge)} />
    </>
  );
}

export function Inspector() {
  const graph = useBoard((state) => state.graph);
  const selectedNodes = useBoard((state) => state.selectedNodes);
  const selectedEdges = useBoard((state) => state.selectedEdges);
  const nodes = graph.nodes.filter((node) => selectedNodes.has(node.id));
  const edge = graph.edges.find(({ id }) => selectedEdges.has(id));
  if (!nodes.length && !edge) return null;
  return (
    <div className="tools inspector" role="toolbar" aria-label="Selection">
      {nodes.length ? <NodeTools nodes={nodes} /> : edge && <EdgeTools edge={edge} />}
      <Tool icon={Trash2} label="Delete" hint="Delete" onClick={removeSelection} />
    </div>
  );
}
