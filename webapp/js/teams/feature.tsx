import { CircleAlert, CircleStop, Crown, LoaderCircle, RotateCw, Trash2, Users } from "lucide-react";
import { useEffect } from "react";
import type { SeatView, TeamView } from "../generated/core";
import { act, useTopic, useTopicPart } from "../link";
import {
  attempt,
  type BoardProps,
  bringIntoView,
  type CardProps,
  type Feature,
  Section,
  selectCard,
  useAwayReason,
  useReadOnly,
} from "../shell";
import { Badge, Button, Confirm, Dot, MenuItem, MenuSeparator, Notice, showDialog } from "../ui";
import { openNewTeam } from "./open";
import "./teams.css";

const STARTS = {
  waiting: { tone: "hollow", word: "Waiting" },
  starting: { tone: "accent", word: "Starting" },
  started: { tone: "good", word: "Started" },
  failed: { tone: "danger", word: "Did not start" },
} as const;
const ASSIGNMENTS = {
  waiting: "Waiting for its assignment",
  working: "Working on it",
  reported: "Reported back",
};

function useTeamOf({ board, card }: CardProps): TeamView | undefined {
  const holds = (team: TeamView) => team.seats.some((seat) => seat.card === card.id);
  return useTopicPart("teams", useReadOnly() ? null : { board }, (teams) => teams.find(holds));
}

function standing({ assignment, result }: SeatView): string {
  if (!assignment) return "";
  return assignment === "reported" && result ? `${ASSIGNMENTS.reported}: ${result}` : ASSIGNMENTS[assignment];
}

function Toolbar({ board }: BoardProps) {
  const away = useAwayReason();
  return useReadOnly() ? null : (
    <Button icon={Users} disabledReason={away} onClick={() => openNewTeam(board)}>
      New team
    </Button>
  );
}

function Retry({ team, seat }: { team: TeamView; seat?: SeatView }) {
  return (
    <Button
      size="small"
      icon={RotateCw}
      aria-label={seat && `Retry ${seat.name}`}
      disabledReason={useAwayReason() || (team.launch === "running" && "The launch is still going on.")}
      onClick={() => attempt(act("retry_team", { team: team.id, seat: seat?.id ?? null }))}
    >
      Retry
    </Button>
  );
}

function Launch({ team }: { team: TeamView }) {
  const running = team.launch === "running";
  const failed = team.seats.filter(({ start }) => start === "failed");
  const problems = new Set(failed.map(({ problem }) => problem));
  const cards = team.seats.flatMap(({ card }) => card ?? []).join(" ");
  useEffect(() => {
    if (running && cards) bringIntoView(cards.split(" "));
  }, [running, cards]);
  const led = team.seats[0]?.start === "started";
  return (
    <Notice
      tone={running ? "accent" : "danger"}
      icon={running ? LoaderCircle : CircleAlert}
      actions={!running && <Retry team={team} />}
      onDismiss={running ? undefined : () => attempt(act("dismiss_team_launch", { team: team.id }))}
    >
      {running
        ? `Starting “${team.name}”…`
        : `${failed.length} of ${team.seats.length} in “${team.name}” did not start.`}
      {!running && led && " The master does their part unless you retry."}
      <ul className="team-launch plain-list row wrap">
        {team.seats.map(({ id, name, start }) => (
          <li key={id} className="row" data-start={start}>
            <Dot tone={STARTS[start].tone} />
            {name} <span className="muted">{STARTS[start].word}</span>
          </li>
        ))}
      </ul>
      {[...problems].map((problem) => (
        <p key={problem} className="verbatim">
          {problem}
        </p>
      ))}
    </Notice>
  );
}

function Launches({ board }: BoardProps) {
  const teams = useTopic("teams", !useReadOnly() && board ? { board } : null);
  return teams?.filter(({ launch }) => launch).map((team) => <Launch key={team.id} team={team} />);
}

function AssignmentLine(props: CardProps) {
  const team = useTeamOf(props);
  const seat = team?.seats.find(({ card }) => card === props.card.id);
  if (!team || !seat) return null;
  const agents = team.seats.filter(({ assignment }) => assignment);
  const reported = agents.filter(({ assignment }) => assignment === "reported").length;
  const text = seat.master ? `Master: ${reported} of ${agents.length} reported back` : standing(seat);
  const Icon = seat.master ? Crown : Users;
  const tone = { waiting: undefined, working: "accent", reported: "good" }[seat.assignment ?? "waiting"];
  return (
    <div className="activity-line row" data-assignment={seat.assignment ?? "master"} data-tone={tone}>
      <Icon aria-hidden />
      <span className="truncate" data-tip={`${team.name}, ${seat.role}\n${text}`}>
        {text}
      </span>
    </div>
  );
}

function TeamItems(props: CardProps) {
  const team = useTeamOf(props);
  const away = useAwayReason();
  if (!team) return null;
  const stop = (
    <Confirm
      title={`Stop the team “${team.name}”?`}
      description="The master and every agent end, and their turns are cut short. Each can be woken again."
      action="Stop team"
      onConfirm={() => act("stop_team", { team: team.id })}
    />
  );
  const worktrees = team.worktrees
    ? "So are their worktrees, except that an agent whose worktree holds unsaved work stays."
    : "No file in the folder is touched.";
  const remove = (
    <Confirm
      danger
      title={`Delete the team “${team.name}”?`}
      description={`The master and every agent are deleted. ${worktrees} Their transcripts are kept.`}
      action="Delete team"
      onConfirm={() => act("delete_team", { team: team.id })}
    />
  );
  const again = async () => openNewTeam(props.board, await act("team_spec", { team: team.id }), team.id);
  return (
    <>
      <MenuItem
        icon={Users}
        hint="Or save it as a template"
        disabledReason={away}
        onSelect={() => attempt(again())}
      >
        Start this team again…
      </MenuItem>
      <MenuItem icon={CircleStop} disabledReason={away} onSelect={() => showDialog(stop)}>
        Stop team…
      </MenuItem>
      <MenuItem icon={Trash2} danger disabledReason={away} onSelect={() => showDialog(remove)}>
        Delete team…
      </MenuItem>
      <MenuSeparator />
    </>
  );
}

function Roster(props: CardProps) {
  const team = useTeamOf(props);
  if (!team) return null;
  return (
    <Section title={`Team “${team.name}”`}>
      {team.seats.map((seat) => {
        const { id, name, card, start, master } = seat;
        return card ? (
          <button type="button" key={id} className="list-row" onClick={() => selectCard(card)}>
            {name} {master && <Badge>Master</Badge>}
            <span className="grow truncate hint">{standing(seat)}</span>
          </button>
        ) : (
          <div key={id} className="list-row">
            {name}{" "}
            <span className="grow hint">{start === "started" ? "Not on the board" : STARTS[start].word}</span>
            {start === "failed" && <Retry team={team} seat={seat} />}
          </div>
        );
      })}
    </Section>
  );
}

export default {
  order: 61,
  Toolbar,
  Banner: Launches,
  CardFooter: AssignmentLine,
  CardMenu: TeamItems,
  About: Roster,
  commands: [
    {
      id: "new-team",
      label: "New team",
      icon: Users,
      shortcut: "Shift+N",
      edits: true,
      run: ({ board }) => openNewTeam(board.id),
    },
  ],
} satisfies Feature;
