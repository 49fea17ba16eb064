/** Says when the board is not live, and lets the user clear this browser's copy of it. */

import { Unplug } from "lucide-react";
import { useEffect, useState } from "react";
import { useLink } from "../link";
import { store } from "../link/store";
import { type Feature, Section } from "../shell";
import { START_COMMAND } from "../shell/board";
import { Button, Notice, Problem, Time, useAction } from "../ui";

/** A shorter gap is mended before anyone could read about it. */
const GRACE_MS = 400;

function Away({ since, message }: { since?: number; message?: string }) {
  const [shown, setShown] = useState(!since || Date.now() - since > GRACE_MS);
  useEffect(() => {
    const timer = setTimeout(() => setShown(true), GRACE_MS);
    return () => clearTimeout(timer);
  }, []);
  if (!shown) return null;
  return (
    <Notice icon={Unplug} tone={message ? "danger" : undefined}>
      <strong>talkboard is not running.</strong>{" "}
      {since ? (
        <>
          This is the board as last seen, <Time at={since} />.
        </>
      ) : (
        "This browser has no copy of your boards."
      )}{" "}
      Run <code className="mono">{START_COMMAND}</code> in a terminal, and this page catches up by itself.{" "}
      {message ?? (since ? "Until then you can arrange cards and write drafts." : "")}
    </Notice>
  );
}

function Banner() {
  const { state, since, message } = useLink();
  if (state === "away") return <Away since={since} message={message} />;
  if (state !== "failed") return null;
  return (
    <Problem
      actions={
        <Button size="small" onClick={() => location.reload()}>
          Reload
        </Button>
      }
    >
      {message}
    </Problem>
  );
}

function Settings() {
  const { state } = useLink();
  const [cleared, setCleared] = useState(false);
  const clearing = useAction(async () => {
    if (!(await store.clearStorage())) throw new Error("This browser’s storage could not be reached.");
    setCleared(true);
  });
  if (state === "snapshot") return null;
  return (
    <Section title="Offline copy">
      <p className="hint">
        This browser keeps a copy of your boards and recent messages, to start fast and to open while
        talkboard is not running. Clearing it loses no board, draft or edit.
      </p>
      <div className="row">
        <Button busy={clearing.running} onClick={() => clearing.run()}>
          Clear the offline copy
        </Button>
        <span className="hint" role="status">
          {cleared && "Cleared. A new copy is made the next time you open the app."}
        </span>
      </div>
      <Problem>{clearing.problem}</Problem>
    </Section>
  );
}

export default { Banner, Settings, order: 10 } satisfies Feature;
