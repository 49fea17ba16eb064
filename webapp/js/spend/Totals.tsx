/** Tokens of a board, its teams and its chats. */
import { ChartColumn } from "lucide-react";
import type { SpendRow, Spent } from "../generated/core";
import { useTopic } from "../link";
import { type BoardProps, type CardProps, Section, selectCard } from "../shell";
import { Empty, Progress, plural } from "../ui";
import { Chart } from "./Chart";
import { describeGauge, useGauge } from "./Gauge";
import { allTokens, exact, money, short } from "./words";

function Figures({ spent }: { spent: Spent }) {
  const { tokens, counted, priced, chats } = spent;
  const figures = [
    ["Output", exact(tokens.output)],
    ["Input", exact(tokens.input)],
    ["Cache writes", exact(tokens.cache_write)],
    ["Cache reads", exact(tokens.cache_read)],
    [priced < chats ? `Cost of ${priced} of ${plural(chats, "chat")}` : "Cost", money(spent)],
  ];
  return (
    <>
      <dl className="figures">
        {figures.map(
          ([name, figure]) =>
            figure && (
              <div key={name} className="row">
                <dt className="grow muted">{name}</dt>
                <dd>{figure}</dd>
              </div>
            ),
        )}
      </dl>
      {counted !== null && (
        <div className="stack tight">
          <p className="hint">Still counting, so the true totals are higher.</p>
          <Progress value={counted} label="History counted" />
        </div>
      )}
    </>
  );
}

export function CardSpend(props: CardProps) {
  const { board, card } = props;
  const spent = useTopic("card_spend", { board, card: card.id });
  const gauge = useGauge(props);
  if (!spent) return null;
  return (
    <Section title="Tokens, with its subagents">
      <Figures spent={spent} />
      <Chart key={card.id} board={board} card={card.id} />
      {gauge && <p className="muted">Context: {describeGauge(gauge)}.</p>}
    </Section>
  );
}

export function BoardSpend({ board }: BoardProps) {
  const spend = useTopic("board_spend", { board });
  if (!spend) return null;
  if (spend.total.counted === null && allTokens(spend.total.tokens) === 0) {
    return (
      <Empty icon={ChartColumn} title="No tokens used yet">
        What this board’s chats and their subagents use is added up here.
      </Empty>
    );
  }
  return (
    <div className="scroll pad sections">
      <Section title="Tokens on this board, with subagents">
        <Figures spent={spend.total} />
        <Chart key={board} board={board} card={null} />
      </Section>
      <Rows title="Team" rows={spend.teams} />
      <Rows title="Chat" rows={spend.cards} open={(card) => selectCard(card, { tab: "about" })} />
    </div>
  );
}

function Rows({ title, rows, open }: { title: string; rows: SpendRow[]; open?: (id: string) => void }) {
  if (rows.length === 0) return null;
  const priced = rows.some(({ spent }) => spent.dollars !== null);
  return (
    <table className="spend-rows" aria-label={`Tokens by ${title.toLowerCase()}`}>
      <thead className="heading">
        <tr>
          <th>{title}</th>
          <th>Output</th>
          <th>All</th>
          {priced && <th>Cost</th>}
        </tr>
      </thead>
      <tbody>
        {rows.map(({ id, title: name, spent }) => (
          <tr key={id}>
            <td className="truncate">
              {open ? (
                <button type="button" className="truncate" onClick={() => open(id)}>
                  {name}
                </button>
              ) : (
                name
              )}
            </td>
            <Count count={spent.tokens.output} spent={spent} />
            <Count count={allTokens(spent.tokens)} spent={spent} />
            {priced && (
              <td>
                {money(spent)}
                {spent.priced > 0 && spent.priced < spent.chats && "+"}
              </td>
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Count({ count, spent: { counted } }: { count: number; spent: Spent }) {
  const partial = counted !== null;
  return <td data-tip={exact(count) + (partial ? " so far" : "")}>{short(count) + (partial ? "+" : "")}</td>;
}
