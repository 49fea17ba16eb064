import { AppWindow, PenTool, Users } from "lucide-react";
import { type CardProps, type Feature, Satellite, selectCard, useAwayReason } from "../shell";
import { Badge, deferred, MenuItem, plural } from "../ui";
import { makeTeam, showWindow, sketch, useLets } from "./actions";
import "./windows.css";

const MOST_SHOWN = 4;

function CardSatellites(props: CardProps) {
  const lets = useLets(props);
  if (!lets) return null;
  const { windows } = lets;
  const shown = windows.length > MOST_SHOWN ? windows.slice(0, MOST_SHOWN - 1) : windows;
  return (
    <>
      {shown.map(({ id, title, unread }) => (
        <Satellite
          key={id}
          data-window={id}
          data-tip="Open this window"
          onClick={() => showWindow(props, id)}
        >
          <AppWindow className="muted" aria-hidden />
          <span className="grow truncate">{title}</span>
          {unread > 0 && (
            <Badge tone="accent" tip="Events that Claude has not read yet">
              {unread} unread
            </Badge>
          )}
        </Satellite>
      ))}
      {shown !== windows && (
        <Satellite onClick={() => selectCard(props.card.id, { tab: "windows" })}>
          <AppWindow className="muted" aria-hidden />
          {plural(windows.length - shown.length, "more window")}
        </Satellite>
      )}
    </>
  );
}

function CardFooter(props: CardProps) {
  const plan = useLets(props)?.plan;
  if (!plan) return null;
  return (
    <button type="button" className="plan-line row nodrag" onClick={() => makeTeam(props, plan)}>
      <Users aria-hidden />
      <span className="truncate">Plan of {plural(plan.waves.flat().length, "task")}: make a team…</span>
    </button>
  );
}

function CardMenu(props: CardProps) {
  const away = useAwayReason();
  return (
    <MenuItem
      icon={PenTool}
      hint="Asks it to open a graph"
      disabledReason={away || (props.card.chat.state === "ended" && "It has ended.")}
      onSelect={() => sketch(props)}
    >
      Sketch with this chat
    </MenuItem>
  );
}

export default {
  order: 65,
  CardSatellites,
  CardFooter,
  CardMenu,
  tabs: [
    {
      id: "windows",
      label: "Windows",
      order: 70,
      useShown: (props) => useLets(props) !== undefined,
      Body: deferred(() => import("./Windows").then((m) => m.Windows)),
    },
  ],
} satisfies Feature;
