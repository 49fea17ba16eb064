/** An exported file's page: the board's own view, read-only, over the data in that file. */
import "../ui";
import { FileWarning } from "lucide-react";
import { createRoot } from "react-dom/client";
import arranging from "../arranging/feature";
import canvas from "../canvas/feature";
import cards from "../cards/feature";
import help from "../help/feature";
import { showStill } from "../link/still";
import { startPage } from "../shell/start";
import timeline from "../timeline/feature";
import { Empty } from "../ui";
import { extrasOf } from "./extras";
import { readSnapshot, Unreadable } from "./format";
import { topicsOf } from "./topics";

try {
  const snapshot = readSnapshot(document.getElementById("snapshot")?.textContent ?? "");
  showStill(topicsOf(snapshot), snapshot.at);
  startPage([canvas, cards, arranging, timeline, help, extrasOf(snapshot)]);
} catch (error) {
  if (!(error instanceof Unreadable)) throw error;
  createRoot(document.getElementById("root") as HTMLElement).render(
    <main className="unreadable" role="alert">
      <Empty icon={FileWarning} title="This snapshot cannot be opened">
        {error.message} Ask for a new export.
      </Empty>
    </main>,
  );
}
