/** Something that the user sent, and how far it has come. */
import { Check, CheckCheck, CircleAlert, Clock, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Receipt, Said } from "../generated/core";
import { plural, Time } from "../ui";

const STATES: Record<Receipt["state"], [LucideIcon, string]> = {
  sending: [Clock, "Sending"],
  unread: [Check, "Not read yet"],
  held: [Clock, "Held"],
  read: [CheckCheck, "Read"],
  lost: [CircleAlert, "Will never be read"],
};

export function ReceiptLine({ receipt }: { receipt: Receipt }) {
  const [Icon, words] = STATES[receipt.state];
  return (
    <p className="said-state" data-state={receipt.state} role="status">
      <Icon aria-hidden />
      <span>
        {receipt.to && `${receipt.to}: `}
        {words}
        {receipt.why && `. ${receipt.why}`}
      </span>
    </p>
  );
}

export function Bubble({ said, dated, children }: { said: Said; dated?: boolean; children?: ReactNode }) {
  return (
    <div className="said" data-message={said.id}>
      {dated && (
        <p className="hint">
          You, to both · <Time at={said.at} format="clock" />
        </p>
      )}
      <div className="said-text verbatim">
        {said.text}
        {said.images > 0 && <div className="hint">{plural(said.images, "image")}</div>}
      </div>
      {said.receipts.map((receipt) => (
        <ReceiptLine key={receipt.card} receipt={receipt} />
      ))}
      {children}
    </div>
  );
}
