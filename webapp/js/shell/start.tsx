import { createRoot } from "react-dom/client";
import { Boundary } from "../ui";
import { App } from "./App";
import type { Feature } from "./feature";
import { followFragment } from "./navigation";
import { installFeatures } from "./Slot";
import "./shell.css";

/** Draw the page in `#root`. The link must have its source by now. */
export function startPage(features: Feature[]): void {
  installFeatures(features);
  followFragment();
  const root = document.getElementById("root") as HTMLElement;
  createRoot(root).render(
    <Boundary>
      <App />
    </Boundary>,
  );
}
