/** Desktop notifications, for those who ask for them. */
import { useEffect, useState } from "react";
import type { Need } from "../generated/core";
import { act, watchTopic } from "../link";
import { Switch, useStored } from "../ui";
import { goTo, WHY } from "./queue";

/** When the user turned them on, or null. */
function useNotifying() {
  return useStored<number | null>("notifying", null);
}

function permission(): NotificationPermission {
  return "Notification" in window ? Notification.permission : "denied";
}

function show(need: Need): Notification {
  const notification = new Notification(`${need.title}: ${WHY[need.why]}`, {
    body: need.detail ?? "",
    tag: need.id,
    icon: "/icons/icon-192.png",
  });
  notification.addEventListener("click", () => {
    window.focus();
    goTo(need);
    notification.close();
  });
  return notification;
}

/** Shows the events that the core gives to this tab, and takes each down once it is dealt with. */
export function useNotifications(): void {
  const [turnedOn] = useNotifying();
  useEffect(() => {
    if (turnedOn === null) return;
    const since = Math.max(turnedOn, Math.round(performance.timeOrigin));
    const shown = new Map<string, Notification>();
    let known = new Set<string>();
    async function announce() {
      for (const need of await act("take_announcements", { since })) shown.set(need.id, show(need));
    }
    return watchTopic("needs", {}, (needs) => {
      // The core is gone if this fails, which the page says in its own way.
      if (permission() === "granted" && needs.some(({ id }) => !known.has(id))) announce().catch(() => {});
      known = new Set(needs.map(({ id }) => id));
      for (const [id, notification] of shown) {
        if (known.has(id)) continue;
        notification.close();
        shown.delete(id);
      }
    });
  }, [turnedOn]);
}

export function NotificationSwitch() {
  const [turnedOn, setTurnedOn] = useNotifying();
  const [allowed, setAllowed] = useState(permission);
  async function turn(on: boolean) {
    const answer = on ? await Notification.requestPermission() : allowed;
    setAllowed(answer);
    setTurnedOn(on && answer === "granted" ? Date.now() : null);
  }
  return (
    <Switch
      label="Desktop notifications"
      hint="One when a chat needs you or finishes."
      checked={turnedOn !== null && allowed === "granted"}
      disabledReason={
        allowed === "denied" && "The browser blocks them. Allow them in its settings for this site."
      }
      onValue={turn}
    />
  );
}
