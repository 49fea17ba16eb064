/** Pieces that features put in slots. */
import type { ComponentProps, ReactNode } from "react";
import { CARD_HEIGHT, CARD_WIDTH } from "../generated/core";

/** The size of every card, which the core assumes when it places one. */
export const CARD = { width: CARD_WIDTH, height: CARD_HEIGHT };

/** A titled group, in the "About" tab or the settings. */
export function Section({ title, children }: { title: string; children: ReactNode }) {
  return (
    <section className="section">
      <h3 className="heading">{title}</h3>
      {children}
    </section>
  );
}

/** A small card that hangs from a chat's card. It holds one row, such as a `Dot`, a name and a `Badge`. */
export function Satellite(props: ComponentProps<"button">) {
  return <button type="button" className="satellite nodrag" {...props} />;
}
