/**
 * A map of the whole board, and which part of it shows. React Flow's has an element for each card and moves
 * them all as the board pans, which costs a large board its frames. Here only one outline moves.
 */
import { useReactFlow, useViewportStore } from "@xyflow/react";
import { type PointerEvent, useMemo } from "react";
import { type Box, bounds, centre, clamp, type Size } from "./boxes";
import { camera } from "./camera";
import { visiblePart } from "./framing";
import { type Places, useWaitingCards } from "./places";

const MAP = { x: 0, y: 0, width: 168, height: 112 };
const MARGIN = 10;

const outline = ({ x, y, width, height }: Box) => `M${x} ${y}h${width}v${height}h${-width}z`;

/** The part of the board that the map covers: all the cards, centred. */
function covered(places: Places): Box {
  const all = bounds([...places.values()]);
  const scale = Math.max(all.width / (MAP.width - 2 * MARGIN), all.height / (MAP.height - 2 * MARGIN));
  const [width, height] = [MAP.width * scale, MAP.height * scale];
  return { x: centre(all).x - width / 2, y: centre(all).y - height / 2, width, height };
}

/** Where a box of the board lies on the map, cut off at its edges. */
function onMap(box: Box, area: Box): Box {
  const across = (x: number) => clamp(((x - area.x) / area.width) * MAP.width, 1, MAP.width - 1);
  const down = (y: number) => clamp(((y - area.y) / area.height) * MAP.height, 1, MAP.height - 1);
  const [x, y] = [across(box.x), down(box.y)];
  return { x, y, width: across(box.x + box.width) - x, height: down(box.y + box.height) - y };
}

export function Minimap({ board, places, screen }: { board: string; places: Places; screen: Size }) {
  const flow = useReactFlow();
  const waiting = useWaitingCards(board);
  const area = useMemo(() => covered(places), [places]);
  const shapes = (cards: Box[]) => cards.map((card) => outline(onMap(card, area))).join("");

  function lookAt(event: PointerEvent<SVGSVGElement>) {
    const map = event.currentTarget;
    if (!map.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = map.getBoundingClientRect();
    camera.current?.takeOver();
    flow.setCenter(
      area.x + clamp((event.clientX - x) / width, 0, 1) * area.width,
      area.y + clamp((event.clientY - y) / height, 0, 1) * area.height,
      { zoom: flow.getZoom() },
    );
  }

  return (
    <svg
      className="minimap"
      role="img"
      aria-label="Map of the board"
      width={MAP.width}
      height={MAP.height}
      onPointerDown={(event) => {
        event.currentTarget.setPointerCapture(event.pointerId);
        lookAt(event);
      }}
      onPointerMove={lookAt}
    >
      <path className="minimap-cards" d={shapes([...places.values()])} />
      <path className="minimap-waiting" d={shapes(waiting?.flatMap((id) => places.get(id) ?? []) ?? [])} />
      <Showing area={area} screen={screen} />
    </svg>
  );
}

function Showing({ area, screen }: { area: Box; screen: Size }) {
  const shown = useViewportStore(({ transform: [x, y, zoom] }) =>
    outline(onMap(visiblePart({ x, y, zoom }, screen), area)),
  );
  return (
    <>
      <path className="minimap-shade" d={outline(MAP) + shown} />
      <path className="minimap-frame" d={shown} />
    </>
  );
}
