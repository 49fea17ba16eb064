import { CornerDownRight, Inbox } from "lucide-react";
import { useEffect } from "react";
import { act, useTopicPart } from "../link";
import {
  attempt,
  type BoardProps,
  type CardProps,
  type Feature,
  openPanel,
  Section,
  setTitleCount,
  togglePanel,
  useReadOnly,
} from "../shell";
import { Badge, deferred } from "../ui";
import { useFlags } from "../watchdog/flags";
import { DigestBanner } from "./Digest";
import { NotificationSwitch, useNotifications } from "./notifications";
import { useLooking, useReportPresence } from "./presence";
import { goToNext, useNeeds } from "./queue";
import "./attention.css";

function Mounted() {
  const count = useNeeds().length;
  useEffect(() => {
    setTitleCount(count);
    navigator.setAppBadge?.(count).catch(() => {}); // only an installed app has a badge
  }, [count]);
  useNotifications();
  useReportPresence();
  return null;
}

function Count({ board }: BoardProps) {
  const needs = useNeeds();
  const troubled = useFlags(board).length > 0;
  if (needs.length === 0 && !troubled) return null;
  const tone = needs.some((need) => !need.reply) ? "needs" : troubled ? "danger" : "accent";
  return (
    <Badge className="badge needs-count" tone={tone}>
      {needs.length || "!"}
    </Badge>
  );
}

/** The id of a card's unread reply. */
function useUnread({ board, card }: CardProps): string | undefined {
  return useTopicPart(
    "needs",
    useReadOnly() ? null : {},
    (needs) => needs.find((need) => need.cards[board] === card.id && need.reply)?.id,
  );
}

function UnreadBadge(props: CardProps) {
  return useUnread(props) ? (
    <Badge tone="accent" tip="You have not read its last reply">
      New
    </Badge>
  ) : null;
}

/** A reply is read once its card's details are open in front of the user. */
function MarkRead(props: CardProps) {
  const unread = useUnread(props);
  const looking = useLooking();
  useEffect(() => {
    if (unread && looking) attempt(act("mark_read", { ids: [unread] }));
  }, [unread, looking]);
  return null;
}

export default {
  order: 10,
  Mounted,
  Banner: DigestBanner,
  CardBadges: UnreadBadge,
  DetailsTop: MarkRead,
  Settings: () => (
    <Section title="Notifications">
      <NotificationSwitch />
    </Section>
  ),
  panels: [
    {
      id: "needs",
      title: "Who needs you",
      icon: Inbox,
      Badge: Count,
      Body: deferred(() => import("./Panel").then((m) => m.Panel)),
    },
  ],
  commands: [
    {
      id: "next-need",
      label: "Go to the next chat that needs you",
      icon: CornerDownRight,
      shortcut: "J",
      run: () => goToNext() || openPanel("needs"),
    },
    {
      id: "needs",
      label: "Show who needs you",
      icon: Inbox,
      shortcut: "Shift+J",
      run: () => togglePanel("needs"),
    },
  ],
} satisfies Feature;
