import { ChartColumn } from "lucide-react";
import { type Feature, togglePanel, useReadOnly } from "../shell";
import { deferred } from "../ui";
import { Gauge, MakeRoom } from "./Gauge";
import "./spend.css";

const CardSpend = deferred(() => import("./Totals").then((m) => m.CardSpend));

export default {
  order: 70,
  CardBadges: Gauge,
  CardFooter: MakeRoom,
  About: (props) => (useReadOnly() ? null : <CardSpend {...props} />),
  panels: [
    {
      id: "spend",
      title: "Spend",
      icon: ChartColumn,
      Body: deferred(() => import("./Totals").then((m) => m.BoardSpend)),
    },
  ],
  commands: [
    { id: "spend", label: "Show tokens and spend", icon: ChartColumn, run: () => togglePanel("spend") },
  ],
} satisfies Feature;
