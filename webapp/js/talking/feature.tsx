/** Talking to chats: send boxes, what was sent, and answering what a chat waits on. */
import type { Feature } from "../shell";
import { Requests } from "./Requests";
import { TalkingSettings } from "./Settings";
import { ChatTalk, PairTalk, useConversationEntries } from "./Talk";
import { MessageTogether } from "./Together";
import "./talking.css";

export default {
  DetailsTop: Requests,
  DetailsBottom: ChatTalk,
  ConversationFooter: PairTalk,
  SelectionActions: MessageTogether,
  Settings: TalkingSettings,
  useConversationEntries,
} satisfies Feature;
