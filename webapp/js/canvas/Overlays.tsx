/** What floats over the canvas. */
import { MiniMap, useReactFlow, useViewportStore } from "@xyflow/react";
import { Map as MapIcon, Maximize, MessagesSquare, Minus, Plus, X } from "lucide-react";
import { useEffect, useMemo } from "react";
import { cancelConnecting, useConnecting } from "../arrows/connecting";
import { useTopicPart } from "../link";
import { openPanel, useCard, useNavigation, useReadOnly } from "../shell";
import { Slot } from "../shell/Slot";
import { Button, CopyButton, Empty, IconButton, plural, useStored } from "../ui";
import { bounds, contains, Occupied, type Size } from "./boxes";
import { camera } from "./camera";
import { headPath, linePath, route } from "./curves";
import { visiblePart } from "./framing";
import { type Places, useWaitingCards } from "./places";

export const ZOOM_STEP = 1.3;

export function ViewControls({ board, places, screen }: { board: string; places: Places; screen: Size }) {
  const all = useMemo(() => bounds([...places.values()]), [places]);
  const allShow = useViewportStore(({ transform: [x, y, zoom] }) =>
    contains(visiblePart({ x, y, zoom }, screen), all),
  );
  // Until the user chooses, the map shows on a large board while some card is out of sight.
  const [chosen, choose] = useStored<boolean | null>("minimap", null);
  const map = chosen ?? (!allShow && places.size > 8 && screen.width > 600);
  return (
    <>
      <div className="float view-controls">
        <IconButton
          icon={Minus}
          label="Zoom out"
          shortcut="-"
          onClick={() => camera.current?.zoomBy(1 / ZOOM_STEP)}
        />
        <IconButton
          icon={Plus}
          label="Zoom in"
          shortcut="+"
          onClick={() => camera.current?.zoomBy(ZOOM_STEP)}
        />
        <IconButton
          icon={Maximize}
          label="Fit all cards"
          shortcut="F"
          onClick={() => camera.current?.fit()}
        />
        <span className="divider" />
        <Slot name="CanvasTools" props={{ board }} />
        <IconButton icon={MapIcon} label="Minimap" aria-pressed={map} onClick={() => choose(!map)} />
      </div>
      {map && <Overview board={board} />}
    </>
  );
}

const MAP_SIZE = { width: 168, height: 112 };

function Overview({ board }: { board: string }) {
  const flow = useReactFlow();
  const waiting = useWaitingCards(board);
  const colour = useMemo(() => {
    const ids = new Set(waiting);
    return ({ id }: { id: string }) => (ids.has(id) ? "var(--needs-fill)" : "var(--line-strong)");
  }, [waiting]);
  return (
    <MiniMap
      pannable
      zoomable
      ariaLabel="Map of the board"
      nodeColor={colour}
      nodeBorderRadius={16}
      maskStrokeWidth={1}
      {...MAP_SIZE}
      onClick={(_, { x, y }) => flow.setCenter(x, y, { zoom: flow.getZoom() })}
    />
  );
}

/** The arrow that follows the pointer while one is being drawn. */
export function ConnectLine({ places }: { places: Places }) {
  const { sources, pointer } = useConnecting();
  const flow = useReactFlow();
  if (!pointer) return null;
  const end = { ...flow.screenToFlowPosition(pointer), width: 1, height: 1 };
  const curves = sources
    .flatMap((id) => places.get(id) ?? [])
    .map((card) => route(card, end, new Occupied()));
  return (
    <svg className="lines drawing" aria-hidden="true">
      <g className="line" data-lit>
        <path d={curves.map((curve) => linePath(curve) + headPath(curve, 1)).join("")} />
      </g>
    </svg>
  );
}

export function ConnectHint({ board }: { board: string }) {
  const sources = useConnecting((state) => state.sources);
  const first = useCard(board, sources[0] ?? "");
  if (!first) return null;
  return (
    <div className="float on-top connect-hint" role="status">
      <span className="truncate">
        Pick the card that <b>{sources.length > 1 ? plural(sources.length, "chat") : first.title}</b> should
        work with
      </span>
      <Button size="small" variant="ghost" onClick={cancelConnecting}>
        Cancel
      </Button>
    </div>
  );
}

/** Says how to draw an arrow, until this browser has seen one or the user closes it. */
export function FirstHint({ board }: { board: string }) {
  const [learnt, setLearnt] = useStored("knows-arrows", false);
  const drawn = useTopicPart(
    "board",
    learnt ? null : { board },
    (view) => Object.keys(view?.arrows ?? {}).length > 0,
  );
  const busy = useNavigation((at) => at.picked.length > 0);
  const connecting = useConnecting(({ sources }) => sources.length > 0);
  useEffect(() => {
    if (drawn) setLearnt(true);
  });
  if (useReadOnly() || learnt || drawn || busy || connecting) return null;
  return (
    <p className="first-hint row hint">
      <span className="truncate">
        Drag a card's round handle onto another card, and the two chats work together.
      </span>
      <IconButton size="small" icon={X} label="Hide this tip" onClick={() => setLearnt(true)} />
    </p>
  );
}

export function EmptyBoard({ board }: { board: string }) {
  const folder = useTopicPart("board", { board }, (view) => view?.folder) ?? "";
  const command = `cd '${folder.replaceAll("'", "'\\''")}' && claude`;
  if (useReadOnly())
    return (
      <div className="empty-board">
        <Empty icon={MessagesSquare} title="This board has no cards" />
      </div>
    );
  const actions = (
    <>
      <Slot name="EmptyBoard" props={{ board }} />
      <Button onClick={() => openPanel("chats")}>Add a chat from another folder</Button>
    </>
  );
  return (
    <div className="empty-board">
      <Empty icon={MessagesSquare} title="No chats in this folder yet" actions={actions}>
        <p>
          Start Claude Code here and its card appears. With two cards, draw an arrow to have them work
          together.
        </p>
        <div className="command row">
          <code className="grow">{command}</code>
          <CopyButton text={command} label="Copy the command" />
        </div>
      </Empty>
    </div>
  );
}
