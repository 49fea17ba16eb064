import { Import } from "lucide-react";
import { useEffect, useState } from "react";
import { act, useLink, useTopic } from "../link";
import { attempt, type Feature, Section, useReadOnly } from "../shell";
import { Button, deferred, Notice, plural, showDialog } from "../ui";

const ImportDialog = deferred(() => import("./ImportDialog").then((m) => m.ImportDialog));
const askToImport = () => showDialog(<ImportDialog />);

/** Shown until it is taken or declined. */
function Offer() {
  const live = useLink().state === "live";
  const unanswered = useTopic("import_answered", useReadOnly() ? null : {}) === false && live;
  const [count, setCount] = useState(0);
  useEffect(() => {
    if (!unanswered) return;
    act("import_offers", {}).then(
      (offers) => setCount(offers.filter(({ problem }) => !problem).length),
      () => setCount(0), // the dialog says why, to whoever asks for it
    );
  }, [unanswered]);
  if (!unanswered || count === 0) return null;
  const button = (
    <Button size="small" onClick={askToImport}>
      Import…
    </Button>
  );
  return (
    <Notice icon={Import} actions={button} onDismiss={() => attempt(act("decline_import", {}))}>
      You have {plural(count, "board")} in let-them-talk.
    </Notice>
  );
}

export default {
  order: 90,
  Banner: Offer,
  Settings: () => (
    <Section title="Coming from let-them-talk">
      <div>
        <Button icon={Import} onClick={askToImport}>
          Import its boards…
        </Button>
      </div>
    </Section>
  ),
  commands: [
    { id: "import", label: "Import from let-them-talk", icon: Import, edits: true, run: askToImport },
  ],
} satisfies Feature;
