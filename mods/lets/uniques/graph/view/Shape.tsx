/** One node. */
import { Handle, type NodeProps, NodeResizer, Position } from "@xyflow/react";
import { type CSSProperties, type KeyboardEvent, memo, useEffect, useRef } from "react";
import { board, findNode } from "../board";
import { finishTyping, startNode, wordsOf } from "../edits";
import { type GraphNode, isFrame } from "../model";
import type { FlowNode } from "./flow";

export function tintOf({ kind, color }: GraphNode): string {
  return color && CSS.supports("color", color) ? color : `var(--${kind})`;
}

/** The outline of the kinds that are not rounded boxes. */
function outline({ kind, w, h }: GraphNode): string | undefined {
  if (kind === "decision") return `M18 1H${w - 18}L${w - 1} ${h / 2}L${w - 18} ${h - 1}H18L1 ${h / 2}Z`;
  if (kind !== "data") return undefined;
  const arc = `A${w / 2 - 1} 7 0 0`;
  return `M1 8${arc} 1 ${w - 1} 8V${h - 8}${arc} 1 1 ${h - 8}ZM${w - 1} 8${arc} 1 1 8`;
}

function Editor({ node }: { node: GraphNode }) {
  const field = useRef<HTMLTextAreaElement>(null);
  useEffect(() => {
    field.current?.focus({ preventScroll: true });
    field.current?.select();
  }, []);

  function finish(typed?: string): void {
    if (board().editing?.node.id === node.id) finishTyping(typed);
  }

  function onKeyDown(event: KeyboardEvent<HTMLTextAreaElement>): void {
    event.stopPropagation();
    if (event.shiftKey || event.nativeEvent.isComposing || !["Enter", "Tab", "Escape"].includes(event.key))
      return;
    event.preventDefault();
    finish(event.key === "Escape" ? undefined : event.currentTarget.value);
    if (event.key === "Tab" && findNode(node.id))
      startNode(isFrame(node) ? "idea" : node.kind, { parent: node.id });
  }

  return (
    <textarea
      ref={field}
      className="editor nodrag nopan nowheel"
      aria-label="Node label"
      placeholder="Name it"
      rows={1}
      defaultValue={wordsOf(node)}
      onKeyDown={onKeyDown}
      onBlur={(event) => finish(event.currentTarget.value)}
    />
  );
}

export const Shape = memo(
  function Shape({ data: { node, editing, highlight }, selected }: NodeProps<FlowNode>) {
    const path = outline(node);
    return (
      <div
        className="shape"
        data-node={node.id}
        data-kind={node.kind}
        data-highlight={highlight}
        style={{ "--tint": tintOf(node), "--highlight": highlight } as CSSProperties}
      >
        {path && (
          <svg className="outline" aria-hidden="true">
            <path d={path} />
          </svg>
        )}
        {node.kind === "image" && node.image && <img src={node.image} alt="" draggable={false} />}
        <span className="label">{node.label}</span>
        {node.text && <span className="text">{node.text}</span>}
        {editing && <Editor node={node} />}
        <Handle type="source" position={Position.Right} title="Drag to connect" />
        {selected && isFrame(node) && <NodeResizer minWidth={96} minHeight={64} />}
      </div>
    );
  },
  (before, after) => before.data === after.data && before.selected === after.selected,
);
