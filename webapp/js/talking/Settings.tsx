/** What the user can turn on, and the one offer of the mod. */
import { Plug } from "lucide-react";
import { useEffect, useState } from "react";
import { act, useTopic } from "../link";
import { Section, useAwayReason, useReadOnly } from "../shell";
import { Button, Notice, Problem, Switch, useAction, useStored } from "../ui";

const INSTALLED = "The mod is installed. New chats load it; in a running one, type /reload-plugins.";
const DISMISSED = "-";

export const useSuggesting = () => useStored("suggesting", false);

function Install({ size }: { size?: "small" }) {
  const [done, setDone] = useState(false);
  const install = useAction(() => act("install_mod", {}).then(() => setDone(true)));
  const away = useAwayReason();
  useEffect(() => {
    // Where this fails, so does installing, which says why.
    if (!away) act("find_mod", {}).then((found) => found && setDone(true), console.debug);
  }, [away]);
  if (done) return <p role="status">{INSTALLED}</p>;
  return (
    <>
      <div className="row">
        <Button size={size} busy={install.running} disabledReason={away} onClick={install.run}>
          Install the mod for all chats
        </Button>
      </div>
      <Problem>{install.problem}</Problem>
    </>
  );
}

/** Shown on the first card that lacks the mod and on no other, until it is dismissed. */
export function ModHint({ card }: { card: string }) {
  const [shownOn, setShownOn] = useStored("mod-hint", "");
  useEffect(() => {
    if (!shownOn) setShownOn(card);
  }, [shownOn, setShownOn, card]);
  if (shownOn !== card) return null;
  return (
    <Notice icon={Plug} onDismiss={() => setShownOn(DISMISSED)}>
      <div className="stack tight">
        With talkboard’s mod, you could prompt this chat as yourself, answer what it asks, and interrupt or
        compact it from here.
        <Install size="small" />
      </div>
    </Notice>
  );
}

export function TalkingSettings() {
  const answering = useTopic("answering", {});
  const turn = useAction((on: boolean) => act("set_answering", { on }));
  const [suggesting, setSuggesting] = useSuggesting();
  const away = useAwayReason();
  if (useReadOnly()) return null;
  return (
    <Section title="The mod">
      <p className="hint">
        The mod is a Claude Code plugin. With it you prompt, answer, interrupt and compact a chat from here.
        Agents that the board starts have it already.
      </p>
      <Switch
        label="Answer permission prompts, questions and plans from the board"
        hint="Each answer counts once and is logged. The chat’s own dialog stays usable."
        checked={answering ?? false}
        disabledReason={away}
        onValue={turn.run}
      />
      <Problem>{turn.problem}</Problem>
      <Switch
        label="Suggest a reply when the open chat has none"
        hint="This spends the chat’s own model, once a turn at most."
        checked={suggesting}
        onValue={setSuggesting}
      />
      <Install />
    </Section>
  );
}
