/** Choosing a viewport that shows given boxes. */
import type { Viewport } from "../shell/route";
import { type Box, bounds, centre, clamp, contains, type Size } from "./boxes";

export const ZOOM = { least: 0.04, most: 2 };
/** In screen pixels. The bottom leaves room for the zoom buttons. */
const MARGIN = { side: 28, top: 44, bottom: 60 };

function room({ width, height }: Size): Box {
  return {
    x: MARGIN.side,
    y: MARGIN.top,
    width: Math.max(1, width - 2 * MARGIN.side),
    height: Math.max(1, height - MARGIN.top - MARGIN.bottom),
  };
}

function zoomToFit(box: Box, within: Size, most: number): number {
  return clamp(Math.min(within.width / box.width, within.height / box.height), ZOOM.least, most);
}

/** The part of the board that shows. */
export function visiblePart({ x, y, zoom }: Viewport, { width, height }: Size): Box {
  return { x: -x / zoom, y: -y / zoom, width: width / zoom, height: height / zoom };
}

/** All the boxes, centred, at no more than life size. */
export function frameAll(boxes: readonly Box[], screen: Size): Viewport {
  const within = room(screen);
  if (boxes.length === 0) return { x: within.x, y: within.y, zoom: 1 };
  const all = bounds(boxes);
  const zoom = zoomToFit(all, within, 1);
  return {
    x: within.x + (within.width - all.width * zoom) / 2 - all.x * zoom,
    y: within.y + (within.height - all.height * zoom) / 2 - all.y * zoom,
    zoom,
  };
}

/** The smallest change to a viewport that shows all the boxes. It never zooms in. */
export function reveal(boxes: readonly Box[], from: Viewport, screen: Size): Viewport {
  if (boxes.length === 0) return from;
  const all = bounds(boxes);
  if (contains(visiblePart(from, screen), all)) return from;
  const within = room(screen);
  const zoom = zoomToFit(all, within, from.zoom);
  // Zooming out leaves the boxes' middle where it was.
  const middle = centre(all);
  const [x, y] = [from.x + middle.x * (from.zoom - zoom), from.y + middle.y * (from.zoom - zoom)];
  return {
    x: clamp(x, within.x - all.x * zoom, within.x + within.width - (all.x + all.width) * zoom),
    y: clamp(y, within.y - all.y * zoom, within.y + within.height - (all.y + all.height) * zoom),
    zoom,
  };
}

/** Show `needed`, and `liked` too unless that would make cards too small to read. */
export function revealWith(
  needed: readonly Box[],
  liked: readonly Box[],
  from: Viewport,
  screen: Size,
): Viewport {
  const both = reveal([...needed, ...liked], from, screen);
  return both.zoom >= Math.min(0.7 * from.zoom, 0.5) ? both : reveal(needed, from, screen);
}
