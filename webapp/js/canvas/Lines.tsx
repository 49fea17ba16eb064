/** The arrows on the canvas. */
import { memo, useMemo } from "react";
import { ArrowLabel } from "../arrows/ArrowLabel";
import type { BoardView } from "../generated/core";
import { useTopicPart } from "../link";
import { type FaintArrow, selectPair, useNavigation } from "../shell";
import { features } from "../shell/Slot";
import { centre } from "./boxes";
import { headPath, linePath } from "./curves";
import { LABEL_HEIGHT, type Link, layOutLinks, linkId, type Way } from "./links";
import { type Places, sameRecords } from "./places";

function drawnWays(view: BoardView | null): Way[] {
  return Object.values(view?.arrows ?? {}).map(({ id, source, target, reason }) => ({
    arrow: id,
    source,
    target,
    wordy: reason !== "",
  }));
}

function useFaintArrows(board: string): FaintArrow[] {
  // biome-ignore lint/correctness/useHookAtTopLevel: the list of features never changes
  return features().flatMap((feature) => feature.useFaintArrows?.(board) ?? []);
}

export const Lines = memo(function Lines({
  board,
  saved,
  now,
}: {
  board: string;
  saved: Places;
  now: Places;
}) {
  const drawn = useTopicPart("board", { board }, drawnWays, sameRecords);
  const faint = useFaintArrows(board);
  const faintPairs = JSON.stringify(faint.map(({ source, target }) => ({ source, target })));
  const ways = useMemo(() => {
    const pairs: Pick<Way, "source" | "target">[] = JSON.parse(faintPairs);
    return [...(drawn ?? []), ...pairs.map((pair) => ({ ...pair, arrow: null, wordy: false }))];
  }, [drawn, faintPairs]);

  const settled = useMemo(() => layOutLinks(saved, ways), [saved, ways]);
  // During a drag, only the links of the dragged cards are worked out again.
  const links = useMemo(() => {
    if (now === saved) return settled;
    const still = (id: string) => now.get(id) === saved.get(id);
    return layOutLinks(
      now,
      ways,
      settled.filter((link) => link.ways.every((way) => still(way.source) && still(way.target))),
    );
  }, [now, saved, ways, settled]);

  const counts = new Map<string, number>();
  for (const { source, target, count } of faint) {
    counts.set(linkId(source, target), Math.max(count, counts.get(linkId(source, target)) ?? 0));
  }
  return (
    <>
      <svg className="lines" aria-hidden="true">
        {links.map((link) => (
          <Line key={link.id} link={link} />
        ))}
      </svg>
      {links.map((link) => (
        <Labels key={link.id} board={board} link={link} faintCount={counts.get(link.id)} />
      ))}
    </>
  );
});

const Line = memo(function Line({ link }: { link: Link }) {
  const { id, ways, curve, label, tether } = link;
  const { source, target, arrow } = ways[0] as Way;
  const lit = useNavigation(
    ({ lit, pair, card }) =>
      card === source || card === target || [lit, pair].some((ends) => ends && linkId(...ends) === id),
  );
  const line = linePath(curve);
  const heads = headPath(curve, 1) + (ways.length > 1 ? headPath(curve, 0) : "");
  return (
    <g className="line" data-link={id} data-lit={lit || undefined} data-faint={arrow === null || undefined}>
      <path d={arrow === null ? line : line + heads} />
      {tether && (
        <path className="tether" d={`M${tether.x} ${tether.y}L${centre(label).x} ${centre(label).y}`} />
      )}
      {/* biome-ignore lint/a11y/noStaticElementInteractions: its label is the button for the keyboard */}
      <path
        className="line-target"
        d={line}
        onClick={(event) => {
          event.stopPropagation();
          selectPair(source, target);
        }}
      />
    </g>
  );
});

const Labels = memo(function Labels({
  board,
  link,
  faintCount,
}: {
  board: string;
  link: Link;
  faintCount?: number;
}) {
  const { ways, label, heading } = link;
  const { x, y } = centre(label);
  return (
    <div
      className="labels nopan"
      data-narrow={label.width < 100 || undefined}
      data-tall={label.height > LABEL_HEIGHT * ways.length || undefined}
      style={{ left: x, top: y, maxWidth: label.width }}
    >
      {ways.map((way, index) => (
        <ArrowLabel
          key={way.source}
          board={board}
          way={way}
          heading={heading + 180 * index}
          second={index > 0}
          faintCount={faintCount}
        />
      ))}
    </div>
  );
});
