/** What happened while the user was away: one line above the board, and the whole of it on request. */
import { Coffee } from "lucide-react";
import type { Digest, DigestLine } from "../generated/core";
import { act, useTopic } from "../link";
import { attempt, Section, selectCard, selectPair, useReadOnly } from "../shell";
import { Button, closeDialog, Dialog, Notice, plural, showDialog, Time } from "../ui";

const dismiss = () => act("dismiss_digest", {});

export function DigestBanner() {
  const digest = useTopic("digest", useReadOnly() ? null : {});
  if (!digest) return null;
  const messages = digest.said.reduce((sum, { count }) => sum + count, 0);
  const parts = [
    digest.finished.length > 0 && `${digest.finished.length} finished`,
    digest.failed.length > 0 && `${digest.failed.length} failed`,
    messages > 0 && `${plural(messages, "message")} between chats`,
  ];
  const open = (
    <Button size="small" onClick={() => showDialog(<DigestDialog digest={digest} />)}>
      Show what happened
    </Button>
  );
  return (
    <Notice icon={Coffee} actions={open} onDismiss={() => attempt(dismiss())}>
      While you were away: {parts.filter(Boolean).join(", ")}.
    </Notice>
  );
}

function DigestDialog({ digest: opened }: { digest: Digest }) {
  const digest = useTopic("digest", {}) ?? opened;
  return (
    <Dialog
      size="medium"
      title="While you were away"
      description={
        <>
          Since <Time at={digest.since} format="clock" />, on all boards.
        </>
      }
      submit={{ label: "Dismiss the digest", run: dismiss }}
    >
      <div className="sections">
        <Lines title="Failed" lines={digest.failed} />
        <Lines title="Finished" lines={digest.finished} />
        <Lines title="Said" lines={digest.said} />
      </div>
    </Dialog>
  );
}

function goTo({ board, card, other }: DigestLine): void {
  closeDialog();
  if (other) selectPair(card, other, { board });
  else selectCard(card, { board });
}

function Lines({ title, lines }: { title: string; lines: DigestLine[] }) {
  if (lines.length === 0) return null;
  return (
    <Section title={title}>
      <ul className="plain-list digest">
        {lines.map((line) => (
          <li key={`${line.card} ${line.other} ${line.at}`}>
            <button type="button" className="list-row need" onClick={() => goTo(line)}>
              <span className="grow">
                <span className="need-title">{line.title}</span>
                <span className="need-detail">
                  {line.count > 0 && <b>{plural(line.count, "message")}</b>} {line.text}
                </span>
              </span>
              <span className="hint">
                <Time at={line.at} />
              </span>
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}
