/** What floats over the canvas. */
import { useReactFlow } from "@xyflow/react";
import { Map as MapIcon, Maximize, Minus, Plus } from "lucide-react";
import { useMemo } from "react";
import { useConnecting } from "../arrows/connecting";
import { useNavigation } from "../shell";
import { Slot } from "../shell/Slot";
import { IconButton, useStored } from "../ui";
import { bounds, contains, Occupied, type Size } from "./boxes";
import { camera } from "./camera";
import { headPath, linePath, route } from "./curves";
import { visiblePart } from "./framing";
import { Minimap } from "./Minimap";
import type { Places } from "./places";

export const ZOOM_STEP = 1.3;

export function ViewControls({ board, places, screen }: { board: string; places: Places; screen: Size }) {
  const all = useMemo(() => bounds([...places.values()]), [places]);
  const allShow = useNavigation(({ viewport }) => !viewport || contains(visiblePart(viewport, screen), all));
  // Until the user chooses, the map shows on a large board that has come to rest with some card out of sight.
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
      {map && <Minimap board={board} places={places} screen={screen} />}
    </>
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
