/** Made-up boards for tests of geometry. */
import { type Box, overlap } from "../../webapp/js/canvas/boxes";

export function card(id: string, x: number, y: number) {
  return { id, x, y, width: 280, height: 132 };
}

/** Cards in a rough grid, with distinct arrows between them. The same seed gives the same board. */
export function scatter(count: number, arrowCount: number, seed: number) {
  let state = seed;
  function below(limit: number): number {
    state = (state * 48271) % 2147483647;
    return state % limit;
  }
  const columns = Math.ceil(Math.sqrt(count));
  const cards = Array.from({ length: count }, (_, index) =>
    card(`c${index}`, (index % columns) * 420 + below(40), Math.floor(index / columns) * 230 + below(30)),
  );
  const arrows = new Map<string, { source: string; target: string }>();
  while (arrows.size < arrowCount) {
    const [source, target] = [`c${below(count)}`, `c${below(count)}`];
    if (source !== target) arrows.set(`${source} ${target}`, { source, target });
  }
  return { cards, arrows: [...arrows.values()] };
}

/** The boxes that overlap an earlier one. */
export function overlapping<T extends Box>(boxes: T[]): T[] {
  return boxes.filter((box, index) => boxes.slice(0, index).some((other) => overlap(box, other)));
}
