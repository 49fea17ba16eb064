/** Subagents and workflows: small cards on the board, and a tab in the details. */
import { GitFork } from "lucide-react";
import { useTopicPart } from "../link";
import { type CardProps, type Feature, Satellite, useReadOnly } from "../shell";
import { Dot, deferred, IconButton, useStatesKnown, useStored } from "../ui";
import { isWorkflow, openSubagent, TAB } from "./state";

const MOST_SATELLITES = 6;
const SubagentsTab = deferred(() => import("./SubagentsTab").then((m) => m.SubagentsTab));
const useSatellitesShown = () => useStored("satellites", true);

function Toggle() {
  const [shown, setShown] = useSatellitesShown();
  if (useReadOnly()) return null;
  return (
    <IconButton
      icon={GitFork}
      label="Show running subagents"
      aria-pressed={shown}
      onClick={() => setShown(!shown)}
    />
  );
}

function Satellites({ board, card }: CardProps) {
  const [shown] = useSatellitesShown();
  const running = useTopicPart("running_subagents", shown ? { board } : null, (cards) => cards[card.id]);
  if (!useStatesKnown() || !running) return null;
  const folded = running.length - MOST_SATELLITES;
  const open = (id: string | null) => (event: React.MouseEvent) => {
    event.stopPropagation();
    openSubagent(card.id, id);
  };
  return (
    <>
      {running.slice(0, MOST_SATELLITES).map((agent) => (
        <Satellite
          key={agent.id}
          data-subagent={agent.id}
          data-tip={[agent.title, agent.type, agent.phase].filter(Boolean).join(" · ")}
          onClick={open(isWorkflow(agent) ? null : agent.id)}
        >
          <Dot tone="good" />
          <span className="grow truncate">{agent.title}</span>
        </Satellite>
      ))}
      {folded > 0 && <Satellite onClick={open(null)}>{folded} more</Satellite>}
    </>
  );
}

function useHasSubagents({ card }: CardProps): boolean {
  return useTopicPart("subagents", { session: card.chat.session }, ({ all }) => all.length > 0) ?? false;
}

export default {
  CanvasTools: Toggle,
  CardSatellites: Satellites,
  tabs: [{ id: TAB, label: "Subagents", order: 10, useShown: useHasSubagents, Body: SubagentsTab }],
} satisfies Feature;
