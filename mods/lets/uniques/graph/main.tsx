/** graph: a diagram board that the person and Claude both edit. */
import "@xyflow/react/base.css";
import "../common/page.css";
import "./view/board.css";
import "./view/nodes.css";
import { ReactFlowProvider } from "@xyflow/react";
import { createRoot } from "react-dom/client";
import { followSystemTheme } from "../common/window";
import { answerCommands } from "./commands";
import { shell } from "./companion";
import { onKey } from "./keys";
import { reportChanges } from "./link";
import { keepBoard } from "./storage";
import { Canvas } from "./view/Canvas";
import { Inspector } from "./view/Inspector";
import { Toolbar } from "./view/Toolbar";

followSystemTheme();
const onViewMoved = keepBoard(() =>
  shell.toast(
    "The browser could not store this board, so a reload would lose it. Send it to Claude to save it.",
    "warn",
  ),
);
reportChanges();
answerCommands();
addEventListener("keydown", onKey, { capture: true });

createRoot(document.getElementById("app") as HTMLElement).render(
  <ReactFlowProvider>
    <Toolbar />
    <main>
      <Inspector />
      <Canvas onViewMoved={onViewMoved} />
    </main>
  </ReactFlowProvider>,
);
