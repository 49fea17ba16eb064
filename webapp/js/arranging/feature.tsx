import { List, Redo2, SquareDashedMousePointer, Undo2, WandSparkles } from "lucide-react";
import { camera } from "../canvas/camera";
import { moveCards, placeOf } from "../canvas/places";
import type { BoardView } from "../generated/core";
import { act, useTopicPart } from "../link";
import {
  attempt,
  type BoardProps,
  type Feature,
  pickCards,
  useBoard,
  useNavigation,
  useReadOnly,
} from "../shell";
import { IconButton } from "../ui";
import { ArrowKeys } from "./keys";

async function arrangeBoard(board: BoardView): Promise<void> {
  const { arrange } = await import("./layout");
  await moveCards(board.id, arrange(Object.values(board.cards).map(placeOf), Object.values(board.arrows)));
  requestAnimationFrame(() => camera.current?.fit());
}

function toggleList(): void {
  useNavigation.setState(({ list }) => ({ list: !list }));
}

const STEPS = {
  undo: { word: "Undo", icon: Undo2, shortcut: "Mod+Z" },
  redo: { word: "Redo", icon: Redo2, shortcut: "Mod+Shift+Z" },
};

function StepButton({ board, step }: BoardProps & { step: keyof typeof STEPS }) {
  const edit = useTopicPart("board", { board }, (view) => view?.[step]);
  const { word, icon, shortcut } = STEPS[step];
  return (
    <IconButton
      icon={icon}
      label={edit ? `${word}: ${edit}` : word}
      shortcut={shortcut}
      disabledReason={!edit && `Nothing to ${step}.`}
      onClick={() => attempt(act(step, { board }))}
    />
  );
}

function BoardTools({ board }: BoardProps) {
  const list = useNavigation((at) => at.list);
  return (
    <>
      <span className="divider" />
      <IconButton icon={List} label="List view" shortcut="L" aria-pressed={list} onClick={toggleList} />
      {!useReadOnly() && (
        <>
          <StepButton board={board} step="undo" />
          <StepButton board={board} step="redo" />
        </>
      )}
    </>
  );
}

function CanvasTools() {
  const board = useBoard();
  if (useReadOnly() || !board) return null;
  return (
    <IconButton
      icon={WandSparkles}
      label="Arrange automatically"
      shortcut="Shift+A"
      onClick={() => attempt(arrangeBoard(board))}
    />
  );
}

export default {
  order: 20,
  Mounted: ArrowKeys,
  BoardTools,
  CanvasTools,
  commands: [
    ...(["undo", "redo"] as const).map((step) => ({
      id: step,
      label: STEPS[step].word,
      icon: STEPS[step].icon,
      shortcut: STEPS[step].shortcut,
      edits: true,
      when: ({ board }: { board: BoardView }) => board[step] !== null,
      run: ({ board }: { board: BoardView }) => act(step, { board: board.id }),
    })),
    {
      id: "select-all",
      label: "Select all cards",
      icon: SquareDashedMousePointer,
      shortcut: "Mod+A",
      when: () => !document.activeElement?.closest(".pane"),
      run: ({ board }) => pickCards(Object.keys(board.cards)),
    },
    {
      id: "arrange",
      label: "Arrange automatically",
      icon: WandSparkles,
      shortcut: "Shift+A",
      edits: true,
      when: ({ board }) => Object.keys(board.cards).length > 0,
      run: ({ board }) => arrangeBoard(board),
    },
    { id: "list", label: "Switch between canvas and list", icon: List, shortcut: "L", run: toggleList },
  ],
} satisfies Feature;
