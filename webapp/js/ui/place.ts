/** Keeping the reader's place while entries come and go above and below it. */
import { type RefObject, useLayoutEffect, useRef } from "react";

const NEAR_END = 24;

export interface Place {
  /** The first entry in view, and how far its top is from the top of the view. */
  id: string;
  top: number;
}

function rowOf(scroller: HTMLElement, id: string): HTMLElement | null {
  return scroller.querySelector(`[data-entry="${CSS.escape(id)}"]`);
}

export function isAtEnd(scroller: HTMLElement): boolean {
  return scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < NEAR_END;
}

export function placeIn(scroller: HTMLElement): Place | null {
  for (const row of scroller.querySelectorAll<HTMLElement>("[data-entry]")) {
    const top = row.offsetTop - scroller.scrollTop;
    if (top + row.offsetHeight > 0) return { id: row.dataset.entry ?? "", top };
  }
  return null;
}

/** Holds `place.current` still, or the end when that is null, after every render and change of size. */
export function usePlace(scroller: RefObject<HTMLElement | null>) {
  const place = useRef<Place | null>(null);
  const settledAt = useRef(0);
  const strayed = useRef(false);

  function restore() {
    const element = scroller.current;
    if (!element) return;
    const { scrollTop, scrollHeight, clientHeight } = element;
    const row = place.current && rowOf(element, place.current.id);
    // The user may have scrolled since the last scroll event. The browser's own clamping is not that.
    const moved = scrollTop - Math.min(settledAt.current, scrollHeight - clientHeight);
    if (row && place.current) {
      strayed.current ||= Math.abs(moved) >= 1;
      place.current.top -= moved;
      const wanted = row.offsetTop - place.current.top;
      if (Math.abs(wanted - scrollTop) >= 1) element.scrollTop = wanted;
    } else if (!place.current) {
      if (moved < -NEAR_END) return;
      element.scrollTop = scrollHeight;
    }
    settledAt.current = element.scrollTop;
  }

  useLayoutEffect(restore);
  // biome-ignore lint/correctness/useExhaustiveDependencies: `restore` uses only refs
  useLayoutEffect(() => {
    const observer = new ResizeObserver(restore);
    for (const box of [scroller.current, scroller.current?.firstElementChild]) if (box) observer.observe(box);
    return () => observer.disconnect();
  }, []);

  return {
    /** Whether the user has scrolled since `hold`. */
    moved: () => strayed.current || Math.abs((scroller.current?.scrollTop ?? 0) - settledAt.current) >= 1,
    hold(next: Place | null) {
      place.current = next;
      strayed.current = false;
      settledAt.current = scroller.current?.scrollTop ?? 0;
    },
    restore,
  };
}
