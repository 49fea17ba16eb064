/** Reading a chat: the first tab of its details. */
import type { Feature } from "../shell";
import { deferred } from "../ui";
import { SummarySettings } from "./summaries";

const ChatTab = deferred(() => import("./ChatTab").then((m) => m.ChatTab));

export default {
  tabs: [{ id: "chat", label: "Chat", order: 0, Body: ChatTab }],
  Settings: SummarySettings,
} satisfies Feature;
