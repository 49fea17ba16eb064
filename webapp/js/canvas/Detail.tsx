/** How much of a card can be read at the present zoom. */
import { useViewportStore } from "@xyflow/react";
import { createContext, type ReactNode, use, useDeferredValue } from "react";

type Level = "full" | "brief" | "least";

const Extras = createContext<Level>("full");

/** Tells the styles at once, and the cards when there is time: their titles are painted first. */
export function Detail({ children }: { children: ReactNode }) {
  const level = useViewportStore(
    ({ transform: [, , zoom] }): Level => (zoom >= 0.55 ? "full" : zoom >= 0.22 ? "brief" : "least"),
  );
  return (
    <div className="plane" data-detail={level}>
      <Extras value={useDeferredValue(level, "least")}>{children}</Extras>
    </div>
  );
}

/** What features add to a card. Where it would not show it is left out, and so watches nothing. */
export function Extra({ from, children }: { from: "full" | "brief"; children: ReactNode }) {
  const level = use(Extras);
  return level === "full" || level === from ? children : null;
}
