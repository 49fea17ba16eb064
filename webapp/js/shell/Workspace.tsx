/** The board, between a side panel and the details of what is selected. */
import { type ReactNode, useState } from "react";
import { Group, Panel, Separator } from "react-resizable-panels";
import { SelectionBar } from "../arranging/SelectionBar";
import { Canvas } from "../canvas/Canvas";
import { CardMenuHost } from "../cards/CardMenu";
import { useTopicPart } from "../link";
import { Boundary, deferred, useStored } from "../ui";
import { openPanel, useNavigation } from "./navigation";
import { Pane } from "./Pane";
import { features } from "./Slot";

const Conversation = deferred(() => import("../arrows/Conversation").then((m) => m.Conversation));
const Details = deferred(() => import("../cards/Details").then((m) => m.Details));
const List = deferred(() => import("../arranging/List").then((m) => m.List));

export function Workspace({ board }: { board: string }) {
  const card = useNavigation((at) => at.card);
  const pair = useNavigation((at) => at.pair);
  const list = useNavigation((at) => at.list);
  const panelId = useNavigation((at) => at.panel);
  const panel = features()
    .flatMap((feature) => feature.panels ?? [])
    .find(({ id }) => id === panelId);
  const shown = card ? [card] : pair;
  const present = useTopicPart("board", { board }, (view) => shown?.every((id) => view?.cards[id]));

  return (
    <Group className="workspace">
      {panel && (
        <>
          <Side id="side" usual={290} least={210}>
            <Pane key={panel.id} label={panel.title} title={panel.title} onClose={() => openPanel(null)}>
              <panel.Body board={board} />
            </Pane>
          </Side>
          <Separator className="splitter" aria-label="Resize the side panel" />
        </>
      )}
      <Panel id="board" minSize={240} className="board-area">
        <Boundary>{list ? <List board={board} /> : <Canvas board={board} />}</Boundary>
        <SelectionBar board={board} />
        <CardMenuHost board={board} />
      </Panel>
      {present && (
        <>
          <Separator className="splitter" aria-label="Resize the details" />
          <Side id="details" usual={440} least={330}>
            {card && <Details key={card} board={board} id={card} />}
            {!card && pair && <Conversation key={pair.toSorted().join()} board={board} pair={pair} />}
          </Side>
        </>
      )}
    </Group>
  );
}

/** A panel that opens at the width that it last had. */
function Side({
  id,
  usual,
  least,
  children,
}: {
  id: string;
  usual: number;
  least: number;
  children: ReactNode;
}) {
  const [width, setWidth] = useStored(`width.${id}`, usual);
  const [initial] = useState(width);
  return (
    <Panel
      id={id}
      defaultSize={initial}
      minSize={least}
      groupResizeBehavior="preserve-pixel-size"
      onResize={({ inPixels }) =>
        document.activeElement?.matches(".splitter") && setWidth(Math.round(inPixels))
      }
    >
      <Boundary>{children}</Boundary>
    </Panel>
  );
}
