/** How an action is going: on its card, in its details, or above the board if it has no card yet. */
import { Check, CircleAlert, FileText, LoaderCircle, X } from "lucide-react";
import type { Activity } from "../generated/core";
import { act, useTopic, useTopicPart } from "../link";
import { attempt, type BoardProps, type CardProps, Section, useReadOnly } from "../shell";
import { Button, deferred, IconButton, Notice, ShellCommand, showDialog, Time } from "../ui";

const ReadHandoff = deferred(() => import("./Handoff").then((m) => m.ReadHandoff));

const LOOKS = {
  running: { tone: "accent", icon: LoaderCircle },
  review: { tone: "needs", icon: FileText },
  done: { tone: "good", icon: Check },
  failed: { tone: "danger", icon: CircleAlert },
  cut: { tone: "danger", icon: CircleAlert },
} as const;

function useActivity({ board, card }: CardProps): Activity | undefined {
  return useTopicPart("activities", useReadOnly() ? null : { board }, (all) => all.cards[card.id]);
}

function dismisser({ id, progress }: Activity) {
  return progress === "running" ? undefined : () => attempt(act("dismiss_activity", { activity: id }));
}

export function ActivityLine(props: CardProps) {
  const activity = useActivity(props);
  if (!activity) return null;
  const { tone, icon: Icon } = LOOKS[activity.progress];
  const dismiss = dismisser(activity);
  return (
    <div className="activity-line row" data-tone={tone} data-activity={activity.progress}>
      <Icon aria-hidden />
      <span className="grow truncate" data-tip={activity.text}>
        {activity.text}
      </span>
      {dismiss && (
        <IconButton
          size="small"
          className="nodrag"
          icon={X}
          label="Dismiss"
          onClick={(event) => {
            event.stopPropagation();
            dismiss();
          }}
        />
      )}
    </div>
  );
}

function ActivityNotice({ activity, owner }: { activity: Activity; owner?: CardProps }) {
  const { id, progress, text, command, handoff } = activity;
  const labels: Partial<Record<Activity["progress"], string>> = { review: "Review", failed: "Retry" };
  const actions = (
    <>
      {progress === "cut" && (
        <Button size="small" onClick={() => attempt(act("resume_activity", { activity: id }))}>
          Go on
        </Button>
      )}
      {handoff && owner && (
        <Button size="small" onClick={() => showDialog(<ReadHandoff {...owner} id={handoff} />)}>
          {labels[progress] ?? "Read"}
        </Button>
      )}
    </>
  );
  return (
    <Notice {...LOOKS[progress]} actions={actions} onDismiss={dismisser(activity)}>
      <span className="verbatim">{text}</span>
      <ShellCommand text={command} />
    </Notice>
  );
}

export function ActivityDetails(props: CardProps) {
  const activity = useActivity(props);
  return activity ? <ActivityNotice activity={activity} owner={props} /> : null;
}

export function BoardActivities({ board }: BoardProps) {
  const shown = !useReadOnly() && board;
  return useTopicPart("activities", shown ? { board } : null, (all) => all.board)?.map((activity) => (
    <ActivityNotice key={activity.id} activity={activity} />
  ));
}

export function Handoffs(props: CardProps) {
  const rows = useTopic("handoffs", useReadOnly() ? null : { board: props.board, card: props.card.id });
  if (!rows?.length) return null;
  return (
    <Section title="Handoffs">
      {rows.map(({ id, at, received, other, started }) => (
        <button
          type="button"
          key={id}
          className="list-row"
          onClick={() => showDialog(<ReadHandoff {...props} id={id} />)}
        >
          <FileText aria-hidden />
          <span className="grow truncate">
            {received
              ? `From “${other}”`
              : started
                ? "Handed to a new agent"
                : "Written, but no agent started"}
          </span>
          <Time at={at} />
        </button>
      ))}
    </Section>
  );
}
