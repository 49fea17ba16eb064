import { ChartNoAxesGantt } from "lucide-react";
import { type Feature, togglePanel } from "../shell";
import { deferred } from "../ui";

export default {
  order: 55,
  panels: [
    {
      id: "timeline",
      title: "Timeline",
      icon: ChartNoAxesGantt,
      Body: deferred(() => import("./Timeline").then((m) => m.Timeline)),
    },
  ],
  commands: [
    {
      id: "timeline",
      label: "Show the timeline",
      icon: ChartNoAxesGantt,
      shortcut: "T",
      run: () => togglePanel("timeline"),
    },
  ],
} satisfies Feature;
