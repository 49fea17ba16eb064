/** The panel that opens from a card. Features fill most of it. */
import { Ellipsis } from "lucide-react";
import { type CardProps, type DetailsTab, useCard, useNavigation, useReadOnly } from "../shell";
import { dismissFailure, useFailure } from "../shell/board";
import { closeDetails } from "../shell/focus";
import { Pane } from "../shell/Pane";
import { byOrder, features, Slot } from "../shell/Slot";
import { Boundary, IconButton, Menu, Problem, StateDot, Tabs } from "../ui";
import { About } from "./About";
import { CardMenuItems } from "./CardMenu";
import { describeChat } from "./words";

const ABOUT: DetailsTab = { id: "about", label: "About", order: 100, Body: About };

export function Details({ board, id }: { board: string; id: string }) {
  const card = useCard(board, id);
  const readOnly = useReadOnly();
  const failure = useFailure(id);
  if (!card) return null;
  const props = { board, card };
  const menu = !readOnly && (
    <Menu align="end" trigger={<IconButton icon={Ellipsis} label="More actions" />}>
      <CardMenuItems {...props} />
    </Menu>
  );
  return (
    <Pane
      label="Details"
      title={<span className="truncate">{card.title}</span>}
      tools={menu}
      onClose={closeDetails}
    >
      <div className="pane-summary row">
        <StateDot state={card.chat.state} />
        <span className="hint truncate">{describeChat(card.chat)}</span>
      </div>
      <div className="pane-actions">
        <Slot name="DetailsActions" props={props} />
      </div>
      <div className="pane-top">
        <Problem onDismiss={() => dismissFailure(id)}>{failure}</Problem>
        <Slot name="DetailsTop" props={props} />
      </div>
      <DetailsTabs {...props} />
      <div className="pane-bottom">
        <Slot name="DetailsBottom" props={props} />
      </div>
    </Pane>
  );
}

function DetailsTabs(props: CardProps) {
  const chosen = useNavigation((at) => at.tab);
  const tabs = [...features().flatMap((feature) => feature.tabs ?? []), ABOUT]
    .sort(byOrder)
    // biome-ignore lint/correctness/useHookAtTopLevel: the list of features never changes
    .filter((tab) => tab.useShown?.(props) ?? true)
    .map(({ id, label, Body }) => ({
      id,
      label,
      body: (
        <Boundary>
          <Body {...props} />
        </Boundary>
      ),
    }));
  const value = (tabs.find(({ id }) => id === chosen) ?? tabs[0] ?? ABOUT).id;
  return (
    <Tabs label="Details" tabs={tabs} value={value} onValue={(tab) => useNavigation.setState({ tab })} />
  );
}
