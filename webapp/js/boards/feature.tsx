import { History, MessageSquarePlus, Plus } from "lucide-react";
import { type Feature, togglePanel } from "../shell";
import { deferred } from "../ui";
import { askForNewBoard } from "./dialogs";

export default {
  order: 62,
  panels: [
    {
      id: "chats",
      title: "Other chats",
      icon: MessageSquarePlus,
      Body: deferred(() => import("./Panels").then((m) => m.OtherChats)),
    },
    {
      id: "activity",
      title: "Activity",
      icon: History,
      Body: deferred(() => import("./Panels").then((m) => m.Activity)),
    },
  ],
  commands: [
    { id: "new-board", label: "New board", icon: Plus, edits: true, run: askForNewBoard },
    {
      id: "other-chats",
      label: "Add a chat from another folder",
      icon: MessageSquarePlus,
      shortcut: "O",
      edits: true,
      run: () => togglePanel("chats"),
    },
    { id: "activity", label: "Show the activity log", icon: History, run: () => togglePanel("activity") },
  ],
} satisfies Feature;
