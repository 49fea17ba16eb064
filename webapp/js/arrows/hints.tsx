/** What the board says about drawing an arrow. */
import { X } from "lucide-react";
import { useEffect } from "react";
import { useTopicPart } from "../link";
import { useCard, useNavigation, useReadOnly } from "../shell";
import { Button, IconButton, plural, useStored } from "../ui";
import { cancelConnecting, useConnecting } from "./connecting";

export function ConnectHint({ board }: { board: string }) {
  const sources = useConnecting((state) => state.sources);
  const first = useCard(board, sources[0] ?? "");
  if (!first) return null;
  return (
    <div className="float on-top connect-hint" role="status">
      <span className="truncate">
        Pick the card that <b>{sources.length > 1 ? plural(sources.length, "chat") : first.title}</b> should
        work with
      </span>
      <Button size="small" variant="ghost" onClick={cancelConnecting}>
        Cancel
      </Button>
    </div>
  );
}

/** Says how to draw an arrow, until this browser has seen one or the user closes it. */
export function FirstHint({ board }: { board: string }) {
  const [learnt, setLearnt] = useStored("knows-arrows", false);
  const drawn = useTopicPart(
    "board",
    learnt ? null : { board },
    (view) => Object.keys(view?.arrows ?? {}).length > 0,
  );
  const busy = useNavigation((at) => at.picked.length > 0);
  const connecting = useConnecting(({ sources }) => sources.length > 0);
  useEffect(() => {
    if (drawn) setLearnt(true);
  });
  if (useReadOnly() || learnt || drawn || busy || connecting) return null;
  return (
    <p className="first-hint row hint">
      <span className="truncate">
        Drag a card’s round handle onto another card, and the two chats work together.
      </span>
      <IconButton size="small" icon={X} label="Hide this tip" onClick={() => setLearnt(true)} />
    </p>
  );
}
