/** Ctrl+K: cards, boards, actions, messages and ended chats. */
import { Search } from "lucide-react";
import { useEffect } from "react";
import { watchTopic } from "../link";
import { type BoardProps, type Feature, useReadOnly } from "../shell";
import { deferred, IconButton, showDialog } from "../ui";

/** The board gets its first moments to itself, before history is read for searching. */
const HEAD_START_MS = 2500;
const Palette = deferred(() => import("./Palette").then((m) => m.Palette));
const openPalette = () => showDialog(<Palette />);

function SearchButton({ board }: BoardProps) {
  const readOnly = useReadOnly();
  useEffect(() => {
    if (readOnly) return;
    let stop = () => {};
    const timer = setTimeout(() => {
      stop = watchTopic("search_upkeep", { board }, () => {});
    }, HEAD_START_MS);
    return () => {
      clearTimeout(timer);
      stop();
    };
  }, [board, readOnly]);
  return <IconButton icon={Search} label="Search" shortcut="Mod+K" onClick={openPalette} />;
}

export default {
  order: 5,
  Toolbar: SearchButton,
  commands: [
    { id: "search", label: "Search", icon: Search, shortcut: "Mod+K", whileTyping: true, run: openPalette },
  ],
} satisfies Feature;
