/** What only a snapshot adds to the page. */
import { Camera, Search as SearchIcon } from "lucide-react";
import type { Snapshot } from "../generated/core";
import type { Feature } from "../shell";
import { Badge, Button, Keys, showDialog, Time } from "../ui";
import { Line, OwnMessages } from "./Lines";
import { Search } from "./Search";
import { threadOf } from "./topics";
import "./viewer.css";

const SEARCH = "Mod+K";

export function extrasOf(snapshot: Snapshot): Feature {
  const chats = new Map(snapshot.chats.map((chat) => [chat.card, chat]));
  const search = () => showDialog(<Search snapshot={snapshot} />);
  return {
    // biome-ignore lint/correctness/noComponentHookFactories: this runs once, before the first render
    Toolbar: () => (
      <>
        <Badge icon={Camera}>
          Read-only snapshot, <Time at={snapshot.at} format="clock" />
        </Badge>
        <Button icon={SearchIcon} onClick={search}>
          Search <Keys shortcut={SEARCH} />
        </Button>
      </>
    ),
    commands: [{ id: "search", label: "Search", shortcut: SEARCH, whileTyping: true, run: search }],
    tabs: [
      {
        id: "chat",
        label: "Chat",
        order: 0,
        useShown: ({ card }) => chats.has(card.id),
        Body({ card }) {
          const chat = chats.get(card.id);
          return chat && <OwnMessages chat={chat} />;
        },
      },
    ],
    useConversationEntries: ({ source, target }) =>
      threadOf(snapshot, source.id, target.id)?.said.map((line) => ({
        id: line.id,
        at: line.at,
        node: <Line line={line} />,
      })),
  };
}
