import { useEffect } from "react";
import { useBoardChoice } from "../boards/choice";
import { NoBoard } from "../boards/NoBoard";
import { BoardSwitcher } from "../boards/Switcher";
import { useLink, useTopic, useTopicPart } from "../link";
import { DialogHost, Problem, preloadWhenIdle, TooltipHost, useTheme } from "../ui";
import { dismissFailure, useBoard, useFailure } from "./board";
import { useShortcuts } from "./commands";
import { Locked } from "./Locked";
import { Rail } from "./Rail";
import { Slot } from "./Slot";
import { setTitleBoard } from "./title";
import { Workspace } from "./Workspace";

/** Until this long after Python is up, the cores are its own. */
const SETTLE_MS = 500;

export function App() {
  useTheme();
  const { state } = useLink();
  const starting = state === "starting";
  useEffect(() => {
    if (!starting) setTimeout(preloadWhenIdle, SETTLE_MS);
  }, [starting]);

  return (
    <>
      {state === "locked" ? <Locked /> : <Page />}
      <Slot name="Mounted" props={{}} />
      <DialogHost />
      <TooltipHost />
    </>
  );
}

function Page() {
  const { board: chosen, problem } = useBoardChoice();
  const name = useTopicPart(
    "board",
    chosen === null ? null : { board: chosen },
    (view) => view?.name ?? null,
  );
  const board = typeof name === "string" ? chosen : null;
  useEffect(() => setTitleBoard(name ?? ""), [name]);

  return (
    <div className="page">
      <header className="top-bar">
        <Logo />
        <h1 className="visually-hidden">talkboard</h1>
        <BoardSwitcher board={board} name={name} />
        {board && <Slot name="BoardTools" props={{ board }} />}
        <div className="toolbar row">
          <LinkState />
          {board && <Slot name="Toolbar" props={{ board }} />}
        </div>
      </header>
      <Rail board={board} />
      <main className="main">
        <Banners board={board} />
        {board ? (
          <Workspace key={board} board={board} />
        ) : (
          <NoBoard problem={problem} missing={name === null} />
        )}
      </main>
      <Shortcuts />
    </div>
  );
}

function Shortcuts() {
  useShortcuts(useBoard());
  return null;
}

function LinkState() {
  return (
    useLink().state === "starting" && (
      <span className="hint" role="status">
        Starting…
      </span>
    )
  );
}

function Banners({ board }: { board: string | null }) {
  const troubles = useTopic("overview", {})?.troubles ?? [];
  const problem = useTopicPart("board", board === null ? null : { board }, (view) => view?.problem);
  const failure = useFailure();
  return (
    <div className="banners">
      <Slot name="Banner" props={{ board: board ?? "" }} />
      {troubles.map((trouble) => (
        <Problem key={trouble}>{trouble}</Problem>
      ))}
      <Problem>{problem}</Problem>
      <Problem onDismiss={() => dismissFailure()}>{failure}</Problem>
    </div>
  );
}

function Logo() {
  return (
    <svg className="logo" viewBox="0 0 24 24" aria-hidden="true">
      <rect x="2" y="3" width="11" height="8" rx="2.5" />
      <rect x="11" y="13" width="11" height="8" rx="2.5" opacity="0.55" />
      <path d="M6 12.5v1.5a3 3 0 0 0 3 3M18 11.5V10a3 3 0 0 0-3-3" />
    </svg>
  );
}
