import { type CardProps, type Feature, type PairProps, useReadOnly } from "../shell";
import { EditedFiles } from "./EditedFiles";
import { FlagNotice, KINDS, useFlags } from "./flags";
import { KeepButton, LabelMark, Pulses, useFaintArrows, useMarkSeen } from "./traffic";
import "./watchdog.css";

const MOST_NOTICES = 3;

/** A collision has no arrow to show on, so both cards carry it. */
function CollisionLine({ board, card }: CardProps) {
  const flags = useFlags(board, card.id).filter(({ kind }) => kind === "collision");
  if (flags.length === 0) return null;
  const { icon: Icon, word } = KINDS.collision;
  const names = new Set(flags.flatMap(({ files }) => files).map((path) => path.split(/[\\/]/).at(-1)));
  return (
    <p className="collision-line row" data-tip={flags.map(({ text }) => text).join("\n")}>
      <Icon aria-hidden />
      <span className="truncate">
        {word} on {[...names].join(", ")}
      </span>
    </p>
  );
}

function CardFlags({ board, card }: CardProps) {
  return useFlags(board, card.id)
    .slice(0, MOST_NOTICES)
    .map((flag) => <FlagNotice key={flag.id} board={board} flag={flag} withLink />);
}

function PairFlags(props: PairProps) {
  const { board, source, target } = props;
  useMarkSeen(props);
  return useFlags(board, source.id, target.id).map((flag) => (
    <FlagNotice key={flag.id} board={board} flag={flag} />
  ));
}

export default {
  order: 65,
  useFaintArrows,
  CanvasLayer: Pulses,
  ArrowLabel: LabelMark,
  CardFooter: CollisionLine,
  DetailsTop: CardFlags,
  About: (props) => (useReadOnly() ? null : <EditedFiles key={props.card.id} {...props} />),
  ConversationActions: KeepButton,
  ConversationTop: PairFlags,
} satisfies Feature;
