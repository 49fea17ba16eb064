/** Where the user is, and how that is written in the URL's fragment. */

export interface Viewport {
  x: number;
  y: number;
  zoom: number;
}

export interface Route {
  board: string | null;
  /** A folder whose board is yet to be found. */
  folder: string | null;
  /** The card whose details are open. */
  card: string | null;
  /** The two cards whose conversation is open. */
  pair: readonly [source: string, target: string] | null;
  /** The chosen tab of the details. */
  tab: string | null;
  /** The open side panel. */
  panel: string | null;
  /** Show a list in place of the canvas. */
  list: boolean;
  viewport: Viewport | null;
}

export function parseRoute(fragment: string): Route {
  const fields = new URLSearchParams(fragment.replace(/^#/, ""));
  const [source, target] = [fields.get("from"), fields.get("to")];
  const [x = Number.NaN, y = Number.NaN, zoom = 0] = fields.get("at")?.split("_").map(Number) ?? [];
  return {
    board: fields.get("board"),
    folder: fields.get("folder"),
    card: fields.get("card"),
    pair: source && target ? [source, target] : null,
    tab: fields.get("tab"),
    panel: fields.get("panel"),
    list: fields.get("view") === "list",
    viewport: Number.isFinite(x + y + zoom) && zoom > 0 ? { x, y, zoom } : null,
  };
}

export function formatRoute({ board, folder, card, pair, tab, panel, list, viewport }: Route): string {
  const at =
    viewport && [Math.round(viewport.x), Math.round(viewport.y), +viewport.zoom.toFixed(4)].join("_");
  const fields = {
    board,
    folder,
    card,
    from: pair?.[0],
    to: pair?.[1],
    tab,
    panel,
    view: list && "list",
    at,
  };
  const given = Object.entries(fields).filter((entry): entry is [string, string] => Boolean(entry[1]));
  return `#${new URLSearchParams(given)}`;
}
