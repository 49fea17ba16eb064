import { useEffect, useState } from "react";
import type { ImportOffer } from "../generated/core";
import { act } from "../link";
import { bringIntoView, switchBoard, useBoard } from "../shell";
import { Checkbox, Dialog, messageOf, Problem, plural, Spinner } from "../ui";

function describe({ folder, cards, arrows, imported }: ImportOffer): string {
  return `${folder}: ${plural(cards, "card")}, ${plural(arrows, "arrow")}${imported ? ". Imported before." : ""}`;
}

export function ImportDialog() {
  const open = useBoard()?.id;
  const [offers, setOffers] = useState<ImportOffer[]>();
  const [problem, setProblem] = useState<string>();
  const [choices, setChoices] = useState<Record<string, boolean>>({});
  useEffect(() => {
    act("import_offers", {}).then(setOffers, (error) => setProblem(messageOf(error)));
  }, []);
  const chosen = (offer: ImportOffer) => choices[offer.file] ?? !(offer.problem || offer.imported);
  const files = (offers ?? []).filter(chosen).map(({ file }) => file);

  async function run() {
    const imported = await act("import_boards", { files });
    const [board, cards] =
      Object.entries(imported).find(([id]) => id === open) ?? Object.entries(imported)[0] ?? [];
    if (board) switchBoard(board);
    if (cards?.length) bringIntoView(cards);
  }

  return (
    <Dialog
      title="Import from let-them-talk"
      description="Places, names and arrows join the board of the same folder. No chat is told, and let-them-talk’s files stay as they are."
      submit={{
        label: files.length > 0 ? `Import ${plural(files.length, "board")}` : "Import",
        disabledReason: files.length === 0 && "Choose a board to import.",
        run,
      }}
    >
      {!offers && !problem && <Spinner />}
      {offers?.length === 0 && (
        <p>
          No boards were found in <code>~/.local/share/let-them-talk</code>. If they are elsewhere, start
          talkboard with <code>LTT_DATA</code> set to the folder that holds <code>boards</code>.
        </p>
      )}
      {offers?.map((offer) => (
        <Checkbox
          key={offer.file}
          label={offer.name}
          hint={describe(offer)}
          disabledReason={offer.problem}
          checked={chosen(offer)}
          onValue={(on) => setChoices({ ...choices, [offer.file]: on })}
        />
      ))}
      <Problem>{problem}</Problem>
    </Dialog>
  );
}
