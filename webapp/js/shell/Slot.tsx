/** The installed features, and drawing what they put in a slot. */
import type { ComponentType } from "react";
import { Boundary } from "../ui";
import type { Feature, Slots } from "./feature";

let installed: Feature[] = [];

export function byOrder(a: { order?: number }, b: { order?: number }): number {
  return (a.order ?? 50) - (b.order ?? 50);
}

/** Call this once, before the first render. */
export function installFeatures(list: Feature[]): void {
  installed = list.toSorted(byOrder);
}

export function features(): readonly Feature[] {
  return installed;
}

export function Slot<Name extends keyof Slots>({ name, props }: { name: Name; props: Slots[Name] }) {
  return installed.map((feature, index) => {
    const Part = feature[name] as ComponentType<Slots[Name]> | undefined;
    return (
      Part && (
        // biome-ignore lint/suspicious/noArrayIndexKey: the list of features never changes
        <Boundary key={index}>
          <Part {...props} />
        </Boundary>
      )
    );
  });
}
