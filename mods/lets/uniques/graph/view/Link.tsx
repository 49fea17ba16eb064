/** One edge, drawn between the nearest sides of its nodes. */
import { type EdgeProps, useInternalNode } from "@xyflow/react";
import { type CSSProperties, memo } from "react";
import { curveBetween } from "../geometry";
import type { FlowEdge, FlowNode } from "./flow";

const TWO_WAY_SHIFT = 9;

export const Link = memo(function Link({ source, target, data }: EdgeProps<FlowEdge>) {
  const from = useInternalNode<FlowNode>(source)?.data.node;
  const to = useInternalNode<FlowNode>(target)?.data.node;
  if (!from || !to || !data) return null;
  const { edge, twoWay, highlight } = data;
  const { path, middle } = curveBetween(from, to, twoWay ? TWO_WAY_SHIFT : 0);
  return (
    <g
      className="link"
      data-edge={edge.id}
      data-kind={edge.kind}
      style={{ "--edge": highlight } as CSSProperties}
    >
      <path className="reach" d={path} />
      <path className="line" d={path} markerEnd="url(#arrowhead)" />
      {edge.label && (
        <text style={{ transform: `translate(${middle.x}px, ${middle.y}px)` }}>{edge.label}</text>
      )}
    </g>
  );
});

export function Arrowhead() {
  return (
    <svg className="definitions" aria-hidden="true">
      <marker
        id="arrowhead"
        markerUnits="userSpaceOnUse"
        markerWidth="10"
        markerHeight="10"
        refX="8"
        refY="5"
        orient="auto"
      >
        <path d="M1 1L9 5L1 9L2.5 5z" />
      </marker>
    </svg>
  );
}
