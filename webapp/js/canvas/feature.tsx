import { Maximize, Minus, Plus } from "lucide-react";
import type { Feature } from "../shell";
import { camera } from "./camera";
import { ZOOM_STEP } from "./Overlays";

const when = () => camera.current !== null;

export default {
  commands: [
    {
      id: "fit",
      label: "Fit all cards",
      icon: Maximize,
      shortcut: "F",
      when,
      run: () => camera.current?.fit(),
    },
    {
      id: "zoom-in",
      label: "Zoom in",
      icon: Plus,
      shortcut: "+",
      when,
      run: () => camera.current?.zoomBy(ZOOM_STEP),
    },
    {
      id: "zoom-out",
      label: "Zoom out",
      icon: Minus,
      shortcut: "-",
      when,
      run: () => camera.current?.zoomBy(1 / ZOOM_STEP),
    },
  ],
} satisfies Feature;
