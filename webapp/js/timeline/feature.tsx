import { ListOrdered } from "lucide-react";
import { type Feature, togglePanel } from "../shell";
import { deferred } from "../ui";

export default {
  order: 55,
  panels: [
    {
      id: "timeline",
      title: "Timeline",
      icon: ListOrdered,
      Body: deferred(() => import("./Timeline").then((m) => m.Timeline)),
    },
  ],
  commands: [
    {
      id: "timeline",
      label: "Show the timeline",
      icon: ListOrdered,
      shortcut: "T",
      run: () => togglePanel("timeline"),
    },
  ],
} satisfies Feature;
