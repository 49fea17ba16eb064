import { Tabs as Radix } from "radix-ui";
import type { ReactNode } from "react";

interface TabsProps {
  label: string;
  tabs: { id: string; label: ReactNode; body: ReactNode }[];
  value: string;
  onValue: (id: string) => void;
}

/** Only the chosen tab's body is mounted, in a column that fills the height. */
export function Tabs({ label, tabs, value, onValue }: TabsProps) {
  return (
    <Radix.Root className="tabs" value={value} onValueChange={onValue}>
      <Radix.List className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Radix.Trigger key={tab.id} value={tab.id} className="tab">
            {tab.label}
          </Radix.Trigger>
        ))}
      </Radix.List>
      {tabs.map((tab) => (
        <Radix.Content key={tab.id} value={tab.id} className="tab-body">
          {tab.body}
        </Radix.Content>
      ))}
    </Radix.Root>
  );
}
