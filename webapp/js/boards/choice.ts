/** Which board to show, when the URL names a folder or nothing at all. */
import { useEffect, useEffectEvent, useState } from "react";
import { act, useLink, useTopic } from "../link";
import { switchBoard, useNavigation } from "../shell";
import { messageOf, useStored } from "../ui";

/** The board to show, or why the folder in the URL has none. */
export function useBoardChoice(): { board: string | null; problem: string | null } {
  const board = useNavigation((at) => at.board);
  const folder = useNavigation((at) => at.folder);
  const boards = useTopic("overview", {})?.boards;
  const { state } = useLink();
  const [last, setLast] = useStored<string | null>("board", null);
  const [refusal, setRefusal] = useState<{ folder: string; message: string }>();

  // A remembered board is painted at once, and the core corrects it if need be.
  const guess =
    folder === null
      ? (boards?.find(({ id }) => id === last) ?? boards?.[0])
      : boards?.find((row) => row.folder === folder);
  const guessed = board === null ? guess?.id : undefined;
  useEffect(() => {
    if (guessed) useNavigation.setState({ board: guessed });
  }, [guessed]);

  const live = state === "live";
  useEffect(() => {
    if (folder === null || !live) return;
    act("open_folder", { folder }).then(
      (found) => {
        if (useNavigation.getState().folder !== folder) return;
        switchBoard(found);
        useNavigation.setState({ folder: null });
      },
      (error) => setRefusal({ folder, message: messageOf(error) }),
    );
  }, [folder, live]);

  const remember = useEffectEvent(setLast);
  useEffect(() => {
    if (board) remember(board);
  }, [board]);

  return { board: board ?? guessed ?? null, problem: refusal?.folder === folder ? refusal.message : null };
}
