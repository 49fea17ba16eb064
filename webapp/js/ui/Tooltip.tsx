/** One tooltip serves every element with a `data-tip`, so that hundreds of cards pay nothing for theirs. */
import { useEffect, useState } from "react";

const DELAY = 450;
const MARGIN = 6;

function placeBeside(anchor: Element, tip: HTMLElement): void {
  const { left, width, top, bottom } = anchor.getBoundingClientRect();
  const centred = left + (width - tip.offsetWidth) / 2;
  const fitsBelow = bottom + tip.offsetHeight + 2 * MARGIN < innerHeight;
  tip.style.left = `${Math.max(MARGIN, Math.min(centred, innerWidth - tip.offsetWidth - MARGIN))}px`;
  tip.style.top = `${fitsBelow ? bottom + MARGIN : top - tip.offsetHeight - MARGIN}px`;
}

export function TooltipHost() {
  const [anchor, setAnchor] = useState<Element | null>(null);
  useEffect(() => {
    let timer: number | undefined;
    let pointed: Element | null = null;
    const listening = new AbortController();
    const options = { capture: true, passive: true, signal: listening.signal };
    function aim(target: Element | null) {
      if (target === pointed) return;
      pointed = target;
      clearTimeout(timer);
      setAnchor(null);
      if (target) timer = window.setTimeout(() => target.checkVisibility() && setAnchor(target), DELAY);
    }
    const nearest = (event: Event, selector: string) =>
      event.target instanceof Element ? event.target.closest(selector) : null;
    window.addEventListener(
      "pointerover",
      (event) => aim(event.buttons ? null : nearest(event, "[data-tip]")),
      options,
    );
    window.addEventListener("focusin", (event) => aim(nearest(event, "[data-tip]:focus-visible")), options);
    for (const type of ["pointerdown", "keydown", "wheel", "focusout"])
      window.addEventListener(type, () => aim(null), options);
    return () => listening.abort();
  }, []);

  const text = anchor?.getAttribute("data-tip");
  if (!anchor || !text) return null;
  return (
    <div className="tooltip" aria-hidden ref={(tip) => void (tip && placeBeside(anchor, tip))}>
      {text}
    </div>
  );
}
