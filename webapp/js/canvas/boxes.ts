/** Points and rectangles, in the board's coordinates. */

export interface Point {
  x: number;
  y: number;
}

export interface Size {
  width: number;
  height: number;
}

export type Box = Point & Size;

export function centre({ x, y, width, height }: Box): Point {
  return { x: x + width / 2, y: y + height / 2 };
}

export function around({ x, y }: Point, { width, height }: Size): Box {
  return { x: x - width / 2, y: y - height / 2, width, height };
}

export function grow({ x, y, width, height }: Box, by: number): Box {
  return { x: x - by, y: y - by, width: width + 2 * by, height: height + 2 * by };
}

export function overlap(a: Box, b: Box): boolean {
  return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;
}

export function contains(outer: Box, inner: Box): boolean {
  return (
    inner.x >= outer.x &&
    inner.y >= outer.y &&
    inner.x + inner.width <= outer.x + outer.width &&
    inner.y + inner.height <= outer.y + outer.height
  );
}

export function bounds(boxes: readonly Box[]): Box {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(value, most));
}

/** The box nearest to `from` in a direction such as `{x: 1, y: 0}`, preferring one that is in line with it. */
export function neighbour<T extends Box>(from: Box, boxes: Iterable<T>, direction: Point): T | undefined {
  let best: T | undefined;
  let least = Number.POSITIVE_INFINITY;
  for (const box of boxes) {
    const [dx, dy] = [box.x - from.x, box.y - from.y];
    const ahead = dx * direction.x + dy * direction.y;
    const cost = ahead + 3 * Math.abs(dx * direction.y + dy * direction.x);
    if (ahead > 0 && cost < least) [best, least] = [box, cost];
  }
  return best;
}

const CELL = 200;

/** The space that is taken. Asking about a small box costs the same however much there is. */
export class Occupied {
  #cells = new Map<number, Box[]>();

  constructor(boxes: Iterable<Box> = []) {
    for (const box of boxes) this.add(box);
  }

  add(box: Box): void {
    this.#someCell(box, (key) => {
      this.#cells.set(key, [...(this.#cells.get(key) ?? []), box]);
      return false;
    });
  }

  touches(box: Box): boolean {
    return this.#someCell(box, (key) => this.#cells.get(key)?.some((other) => overlap(box, other)) ?? false);
  }

  #someCell({ x, y, width, height }: Box, test: (key: number) => boolean): boolean {
    for (let column = Math.floor(x / CELL); column * CELL <= x + width; column++) {
      for (let row = Math.floor(y / CELL); row * CELL <= y + height; row++) {
        if (test(column * 4099 + row)) return true; // two cells that share a key only share a list
      }
    }
    return false;
  }
}
