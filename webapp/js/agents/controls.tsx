/** The buttons and menu items that act on one chat. The core says which apply, and why one is disabled. */
import {
  CirclePause,
  CircleStop,
  Code,
  FoldVertical,
  Forward,
  type LucideIcon,
  Monitor,
  Play,
  RotateCw,
  SquareTerminal,
  TextCursorInput,
  Trash2,
  Zap,
} from "lucide-react";
import { act, useTopic } from "../link";
import { attempt, type CardProps, useAwayReason, useReadOnly } from "../shell";
import { Button, deferred, MenuItem, MenuSeparator, showDialog } from "../ui";

const Compact = deferred(() => import("./dialogs").then((m) => m.Compact));
const Rename = deferred(() => import("./dialogs").then((m) => m.Rename));
const Delete = deferred(() => import("./dialogs").then((m) => m.Delete));
const End = deferred(() => import("./dialogs").then((m) => m.End));
const Move = deferred(() => import("./dialogs").then((m) => m.Move));
const HandOff = deferred(() => import("./Handoff").then((m) => m.HandOff));

type Steering = "interrupt" | "end" | "wake" | "restart" | "terminal" | "editor";
type Name = Steering | "rename" | "delete" | "screen" | "compact" | "hand_off" | "ultracode";

interface Control {
  name: Name;
  label: string;
  icon: LucideIcon;
  hint?: string;
  danger?: boolean;
  disabledReason: string | null;
  run: () => void;
}

function useControls({ board, card }: CardProps): Control[] {
  const readOnly = useReadOnly();
  const controls = useTopic("agent_controls", readOnly ? null : { board, card: card.id });
  const editor = useTopic("preferred_editor", readOnly ? null : {})?.label ?? "the editor";
  const away = useAwayReason();
  if (!controls) return [];

  const props = { board, card, controls };
  const { kind, state } = card.chat;
  const running = state !== "ended" && state !== "asleep";
  const agent = kind === "agent";
  const steer = (action: Steering) => () =>
    attempt(act("steer_chat", { board, card: card.id, action }), card.id);
  const on = controls.ultracode !== "on";
  const all: Omit<Control, "disabledReason">[] = [
    { name: "interrupt", label: "Interrupt", icon: CirclePause, run: steer("interrupt") },
    { name: "wake", label: "Wake", icon: Play, run: steer("wake") },
    { name: "compact", label: "Compact", icon: FoldVertical, run: () => showDialog(<Compact {...props} />) },
    { name: "hand_off", label: "Hand off", icon: Forward, run: () => showDialog(<HandOff {...props} />) },
    {
      name: "ultracode",
      label: `Turn ultracode ${on ? "on" : "off"}`,
      hint: `Now ${controls.ultracode}${controls.restarts ? ". This stops and wakes the agent." : ""}`,
      icon: Zap,
      run: () => attempt(act("switch_ultracode", { board, card: card.id, on }), card.id),
    },
    {
      name: "rename",
      label: "Rename in Claude Code…",
      icon: TextCursorInput,
      run: () => showDialog(<Rename {...props} />),
    },
    {
      name: "screen",
      label: "Show its screen",
      icon: Monitor,
      // Not `deferred`, which would fetch the terminal library on every visit.
      run: () =>
        attempt(
          import("./Screen").then(({ Screen }) => showDialog(<Screen {...props} />)),
          card.id,
        ),
    },
    running && !agent
      ? {
          name: "terminal",
          label: "Move to a terminal…",
          icon: SquareTerminal,
          run: () => showDialog(<Move {...props} to="terminal" place="a terminal" />),
        }
      : { name: "terminal", label: "Open in a terminal", icon: SquareTerminal, run: steer("terminal") },
    running
      ? {
          name: "editor",
          label: `Continue in ${editor}…`,
          icon: Code,
          run: () => showDialog(<Move {...props} to="editor" place={editor} />),
        }
      : { name: "editor", label: `Continue in ${editor}`, icon: Code, run: steer("editor") },
    {
      name: "restart",
      label: "Restart",
      icon: RotateCw,
      run: steer("restart"),
    },
    agent
      ? { name: "end", label: "End", icon: CircleStop, run: steer("end") }
      : {
          name: "end",
          label: "End this chat…",
          icon: CircleStop,
          danger: true,
          run: () => showDialog(<End {...props} />),
        },
    {
      name: "delete",
      label: "Delete agent…",
      icon: Trash2,
      danger: true,
      run: () => showDialog(<Delete {...props} />),
    },
  ];
  return all
    .filter(({ name }) => name in controls.offered)
    .map((control) => ({ ...control, disabledReason: away ?? controls.offered[control.name] ?? null }));
}

/** Small buttons for those of `names` that apply to the card. */
export function ControlButtons({ names, ...props }: CardProps & { names: Name[] }) {
  return useControls(props)
    .filter(({ name }) => names.includes(name))
    .map(({ name, label, icon, hint, disabledReason, run }) => (
      <Button key={name} size="small" icon={icon} tip={hint} disabledReason={disabledReason} onClick={run}>
        {label}
      </Button>
    ));
}

export function CompactButton(props: CardProps) {
  return <ControlButtons {...props} names={["compact"]} />;
}

export function HandOffButton(props: CardProps) {
  return <ControlButtons {...props} names={["hand_off"]} />;
}

/** Compact and Hand off are left to their buttons, so that the menu fits a small screen. */
export function ControlItems(props: CardProps) {
  return (
    <>
      <MenuSeparator />
      {useControls(props)
        .filter(({ name }) => name !== "compact" && name !== "hand_off")
        .map(({ name, label, run, ...rest }) => (
          <MenuItem key={name} onSelect={run} {...rest}>
            {label}
          </MenuItem>
        ))}
      <MenuSeparator />
    </>
  );
}
