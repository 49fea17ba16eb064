/** The board itself, with its minimap and the cards that Claude puts on it. */
import type { Card } from "@lets/shell";
import type { OnConnectEnd } from "@xyflow/react";
import {
  Background,
  ConnectionMode,
  MiniMap,
  Panel,
  ReactFlow,
  SelectionMode,
  useReactFlow,
  useViewport,
  ViewportPortal,
} from "@xyflow/react";
import { Maximize, Minus, Plus } from "lucide-react";
import { type MouseEvent, useEffect, useLayoutEffect, useRef, useState } from "react";
import { Tool } from "../../common/TopBar";
import { board, findNode, useBoard } from "../board";
import { attachCamera, frame, MAX_ZOOM, MIN_ZOOM, reveal, toBoard, viewport, visibleBox } from "../camera";
import { shell } from "../companion";
import { connect, startNode, startRenaming } from "../edits";
import { centreOf } from "../geometry";
import { coordinate, type Point, words } from "../model";
import { type FlowEdge, type FlowNode, followBoard, onEdgeChanges, onNodeChanges, useFlow } from "./flow";
import { Arrowhead, Link } from "./Link";
import { Shape, tintOf } from "./Shape";

const NODE_TYPES = { shape: Shape };
const EDGE_TYPES = { link: Link };
const MULTI_SELECT_KEYS = ["Shift", "Control", "Meta"];

const nodeAt = (element: EventTarget | null) =>
  (element as Element | null)?.closest<HTMLElement>("[data-node]")?.dataset.node;
const isPane = (element: EventTarget | null) => (element as Element | null)?.matches(".react-flow__pane");
const minimapColor = (node: FlowNode) =>
  node.data.node.kind === "group" ? "transparent" : tintOf(node.data.node);

/** A connection may end anywhere on a node. On the empty board it starts a new one. */
const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
  const { clientX: x, clientY: y } = "changedTouches" in event ? (event.changedTouches[0] as Touch) : event;
  const under = document.elementFromPoint(x, y);
  const target = nodeAt(under);
  if (!fromNode || target === fromNode.id) return;
  if (target) connect(fromNode.id, target);
  else if (isPane(under)) startNode("idea", { at: toBoard({ x, y }), parent: fromNode.id });
};

function onDoubleClick({ target, clientX: x, clientY: y }: MouseEvent): void {
  if (isPane(target)) startNode("idea", { at: toBoard({ x, y }) });
  else if (!board().editing) startRenaming(findNode(nodeAt(target) ?? ""));
}

/** An inline card stays under the node that it names, or at the point that it gives. */
function InlineCard({ card }: { card: Card }) {
  const holder = useRef<HTMLDivElement>(null);
  const nearId = words(card.props.near);
  const near = useBoard(({ held, graph }) => held.get(nearId) ?? graph.nodes.find(({ id }) => id === nearId));
  const [fallback] = useState(() => centreOf(visibleBox()));
  const at = (card.props.at ?? card.at) as Partial<Point> | undefined;
  const x = near ? near.x : (coordinate(at?.x) ?? fallback.x);
  const y = near ? near.y + near.h + 14 : (coordinate(at?.y) ?? fallback.y);
  useEffect(() => {
    if (!holder.current || card.el.isConnected || shell.components.get(card.id) !== card) return;
    holder.current.append(card.el);
    reveal([{ x, y, w: card.el.offsetWidth, h: card.el.offsetHeight }]);
  }, [card, x, y]);
  return (
    <div ref={holder} className="inline-card nodrag nopan nowheel" style={{ translate: `${x}px ${y}px` }} />
  );
}

function InlineCards() {
  const cards = useBoard((state) => state.cards);
  return (
    <ViewportPortal>
      {cards.map((card) => (
        <InlineCard key={card.id} card={card} />
      ))}
    </ViewportPortal>
  );
}

function Zoom() {
  const { zoomIn, zoomOut } = useReactFlow();
  const { zoom } = useViewport();
  return (
    <Panel position="bottom-left" className="tools zoom" role="toolbar" aria-label="Zoom">
      <Tool icon={Minus} label="Zoom out" onClick={() => zoomOut()} />
      <span>{Math.round(zoom * 100)}%</span>
      <Tool icon={Plus} label="Zoom in" onClick={() => zoomIn()} />
      <Tool icon={Maximize} label="Fit the view" hint="F" onClick={() => frame(board().graph.nodes)} />
    </Panel>
  );
}

export function Canvas({ onViewMoved }: { onViewMoved(): void }) {
  const { nodes, edges, gliding } = useFlow();
  const [firstViewport] = useState(viewport);
  useLayoutEffect(followBoard, []);
  return (
    <>
      <ReactFlow<FlowNode, FlowEdge>
        className={gliding ? "gliding" : undefined}
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        onNodesChange={onNodeChanges}
        onEdgesChange={onEdgeChanges}
        onConnectEnd={onConnectEnd}
        onDoubleClick={onDoubleClick}
        onInit={attachCamera}
        onMoveEnd={onViewMoved}
        defaultViewport={firstViewport}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        connectionMode={ConnectionMode.Loose}
        connectionRadius={0}
        connectOnClick={false}
        selectionMode={SelectionMode.Partial}
        multiSelectionKeyCode={MULTI_SELECT_KEYS}
        deleteKeyCode={null}
        zoomOnDoubleClick={false}
        elevateNodesOnSelect={false}
      >
        <Arrowhead />
        <Background gap={24} size={1.6} color="var(--lets-grid-dot)" />
        {nodes.length > 0 && (
          <MiniMap
            position="bottom-left"
            width={152}
            height={96}
            nodeColor={minimapColor}
            pannable
            zoomable
          />
        )}
        <Zoom />
        <InlineCards />
      </ReactFlow>
      {nodes.length === 0 && (
        <div className="empty">
          <h2>Think it through together</h2>
          <p>Double-click to add a node, paste an image, or ask Claude to draw.</p>
          <p>
            <kbd className="lets-kbd">N</kbd> new node <kbd className="lets-kbd">Tab</kbd> name it and add the
            next
          </p>
        </div>
      )}
    </>
  );
}
