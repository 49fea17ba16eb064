/** The board as cards on a plane. Each card draws itself, so a chat's change redraws only its own. */
import {
  Background,
  type Node,
  type OnNodesChange,
  ReactFlow,
  ReactFlowProvider,
  SelectionMode,
  ViewportPortal,
} from "@xyflow/react";
import "@xyflow/react/dist/base.css";
import { memo, useLayoutEffect, useMemo, useRef, useState } from "react";
import { cancelConnecting } from "../arrows/connecting";
import { ConnectHint, FirstHint } from "../arrows/hints";
import { EmptyBoard } from "../boards/EmptyBoard";
import { Card } from "../cards/Card";
import { attempt, CARD, clearSelection, pickCards, useNavigation, useReadOnly } from "../shell";
import type { Viewport } from "../shell/route";
import { Slot } from "../shell/Slot";
import { bounds, grow, type Point, type Size } from "./boxes";
import { leftFitted, useCamera } from "./camera";
import { Detail } from "./Detail";
import { frameAll, ZOOM } from "./framing";
import { Lines } from "./Lines";
import { ConnectLine, ViewControls } from "./Overlays";
import { holdCards, moveCards, type Places, usePlaces } from "./places";
import "./canvas.css";

type CardNode = Node<{ board: string }>;

const NODE_TYPES = {
  card: memo(
    ({ id, data, selected }: Pick<CardNode, "id" | "data" | "selected">) => (
      <Card board={data.board} id={id} selected={Boolean(selected)} />
    ),
    (a, b) => a.id === b.id && a.selected === b.selected,
  ),
};
const MULTI_SELECT = ["Shift", "Control", "Meta"];
/** The library's credit has a `data-message`, which here marks a chat's message, so we draw the credit ourselves. */
const OWN_CREDIT = { hideAttribution: true };
/** A board with more cards is too much to draw for each frame of a pan. It gets a sheet, and no dots. */
const MOST_WITH_DOTS = 50;
const SHEET_MARGIN = 400;

/** Where each board was last looked at, for coming back to it. */
const lastViewports = new Map<string, Viewport>();

export const Canvas = memo(function Canvas({ board }: { board: string }) {
  const frame = useRef<HTMLDivElement>(null);
  const [screen, setScreen] = useState<Size>();
  useLayoutEffect(() => {
    const element = frame.current as HTMLElement;
    const measure = () => setScreen({ width: element.clientWidth, height: element.clientHeight });
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <div className="canvas" ref={frame}>
      {screen && (
        <ReactFlowProvider>
          <Plane board={board} screen={screen} />
        </ReactFlowProvider>
      )}
    </div>
  );
});

/** The cards as nodes. One that has not changed stays the same object, so it is not drawn again. */
function useNodes(board: string, places: Places): CardNode[] {
  const picked = useNavigation((at) => at.picked);
  const [known] = useState(() => new Map<string, CardNode>());
  return useMemo(() => {
    const selection = new Set(picked);
    for (const id of known.keys()) if (!places.has(id)) known.delete(id);
    return [...places.values()].map(({ id, x, y }) => {
      const selected = selection.has(id);
      const old = known.get(id);
      if (old?.position.x === x && old.position.y === y && old.selected === selected) return old;
      const node = {
        id,
        type: "card",
        position: { x, y },
        data: { board },
        selected,
        ...CARD,
        measured: CARD,
      };
      known.set(id, node);
      return node;
    });
  }, [board, places, picked, known]);
}

function Plane({ board, screen }: { board: string; screen: Size }) {
  const readOnly = useReadOnly();
  const { saved, now } = usePlaces(board);
  const nodes = useNodes(board, now);
  const [start] = useState(() => {
    const known = leftFitted.has(board)
      ? undefined
      : (useNavigation.getState().viewport ?? lastViewports.get(board));
    return { viewport: known ?? frameAll([...saved.values()], screen), fitted: !known };
  });
  const hold = useCamera(board, saved, screen, start.fitted);
  const boxing = useRef(false);

  const onNodesChange: OnNodesChange<CardNode> = (changes) => {
    const moved: Record<string, Point> = {};
    const picked = new Set(useNavigation.getState().picked);
    let dropped = false;
    for (const change of changes) {
      if (change.type === "position" && change.position) {
        moved[change.id] = { x: Math.round(change.position.x), y: Math.round(change.position.y) };
        dropped ||= !change.dragging;
      } else if (change.type === "select") picked[change.selected ? "add" : "delete"](change.id);
    }
    // A click on a card is the card's own business.
    if (boxing.current) pickCards([...picked]);
    if (Object.keys(moved).length === 0) return;
    hold(!dropped);
    if (dropped) attempt(moveCards(board, moved));
    else holdCards(moved);
  };

  return (
    <Detail>
      <ReactFlow
        aria-label="Board"
        nodes={nodes}
        nodeTypes={NODE_TYPES}
        onNodesChange={onNodesChange}
        defaultViewport={start.viewport}
        minZoom={ZOOM.least}
        maxZoom={ZOOM.most}
        nodesDraggable={!readOnly}
        nodesConnectable={false}
        nodesFocusable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        panActivationKeyCode={null}
        multiSelectionKeyCode={MULTI_SELECT}
        selectionMode={SelectionMode.Partial}
        selectNodesOnDrag={false}
        nodeDragThreshold={3}
        zoomOnDoubleClick={false}
        proOptions={OWN_CREDIT}
        onSelectionStart={() => {
          boxing.current = true;
          clearSelection();
        }}
        onSelectionEnd={() => {
          boxing.current = false;
        }}
        onPaneClick={() => cancelConnecting() || clearSelection()}
        onMove={(event) => event && hold(true)}
        onMoveEnd={(_, viewport) => {
          hold(false);
          lastViewports.set(board, viewport);
          if (useNavigation.getState().board === board) useNavigation.setState({ viewport });
        }}
      >
        {saved.size <= MOST_WITH_DOTS && <Background gap={24} size={1.4} />}
        <ViewportPortal>
          {saved.size > MOST_WITH_DOTS && <Sheet places={saved} />}
          <Lines board={board} saved={saved} now={now} />
          <Slot name="CanvasLayer" props={{ board }} />
          <ConnectLine places={now} />
        </ViewportPortal>
        {saved.size > 0 && <ViewControls board={board} places={saved} screen={screen} />}
      </ReactFlow>
      <a className="credit" href="https://reactflow.dev" target="_blank" rel="noopener noreferrer">
        React Flow
      </a>
      {saved.size === 0 && <EmptyBoard board={board} />}
      {saved.size > 1 && <FirstHint board={board} />}
      <ConnectHint board={board} />
    </Detail>
  );
}

/** Lies under all the cards, so that the browser keeps them in one picture and only moves that. */
function Sheet({ places }: { places: Places }) {
  const { x, y, width, height } = grow(bounds([...places.values()]), SHEET_MARGIN);
  return <div className="sheet" style={{ left: x, top: y, width, height }} />;
}
