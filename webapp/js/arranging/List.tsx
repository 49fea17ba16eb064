/** The board as a table that sorts and filters. */
import { ArrowDown, ArrowUp, SearchX } from "lucide-react";
import { memo, useState } from "react";
import { useConnecting } from "../arrows/connecting";
import { ConnectHint } from "../arrows/hints";
import { EmptyBoard } from "../boards/EmptyBoard";
import { cardBehaviour } from "../cards/Card";
import { CardTitle } from "../cards/CardTitle";
import { KINDS } from "../cards/words";
import { type BoardProps, pickCards, useBoard, useNavigation, useReadOnly } from "../shell";
import { togglePicked } from "../shell/navigation";
import { Slot } from "../shell/Slot";
import { Button, Empty, Input, plural, Select, STATE_WORDS, StateDot, Time, useStored } from "../ui";
import { COLUMNS, listRows, type Query, type Row } from "./rows";
import "./list.css";

const BY_STATE: Pick<Query, "column" | "reversed"> = { column: "State", reversed: false };
const EVERYTHING: Pick<Query, "text" | "state"> = { text: "", state: "" };

export function List({ board }: BoardProps) {
  const view = useBoard();
  const [filter, setFilter] = useState(EVERYTHING);
  const [order, setOrder] = useStored("list-order", BY_STATE);
  const picked = new Set(useNavigation((at) => at.picked));
  if (!view) return null;
  const total = Object.keys(view.cards).length;
  if (total === 0) return <EmptyBoard board={board} />;
  const rows = listRows(view, { ...filter, ...order });
  const all = rows.length > 0 && rows.every(({ card }) => picked.has(card.id));
  const Sorted = order.reversed ? ArrowUp : ArrowDown;

  return (
    <div className="card-list">
      <div className="card-list-filter row">
        <Input
          type="search"
          aria-label="Filter cards"
          placeholder="Filter by title, name, model or branch"
          value={filter.text}
          onValue={(text) => setFilter({ ...filter, text })}
        />
        <Select
          aria-label="Show state"
          value={filter.state}
          onValue={(state) => setFilter({ ...filter, state: state as Query["state"] })}
        >
          <option value="">Any state</option>
          {Object.entries(STATE_WORDS).map(([state, word]) => (
            <option key={state} value={state}>
              {word}
            </option>
          ))}
        </Select>
        <span className="hint" role="status">
          {rows.length < total && `${rows.length} of `}
          {plural(total, "card")}
        </span>
      </div>
      <div className="scroll">
        <table aria-label="Cards">
          <thead>
            <tr>
              <td data-column="Pick">
                <input
                  type="checkbox"
                  aria-label="Select all shown"
                  checked={all}
                  onChange={() => pickCards(all ? [] : rows.map(({ card }) => card.id))}
                />
              </td>
              {(Object.keys(COLUMNS) as Query["column"][]).map((column) => {
                const sorted = column === order.column;
                return (
                  <th
                    key={column}
                    data-column={column}
                    aria-sort={sorted ? (order.reversed ? "descending" : "ascending") : undefined}
                  >
                    <button
                      type="button"
                      onClick={() => setOrder({ column, reversed: sorted && !order.reversed })}
                    >
                      {column}
                      {sorted && <Sorted aria-hidden />}
                    </button>
                  </th>
                );
              })}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <ListRow key={row.card.id} board={board} picked={picked.has(row.card.id)} {...row} />
            ))}
          </tbody>
        </table>
        {rows.length === 0 && (
          <Empty
            icon={SearchX}
            title="No card matches"
            actions={<Button onClick={() => setFilter(EVERYTHING)}>Show all cards</Button>}
          />
        )}
      </div>
      <ConnectHint board={board} />
    </div>
  );
}

const ListRow = memo(function ListRow({
  board,
  card,
  arrows,
  picked,
}: BoardProps & Row & { picked: boolean }) {
  const { chat } = card;
  const { icon: Kind, word: kind } = KINDS[chat.kind];
  const connecting = useConnecting(({ sources }) => sources.length > 0);
  return (
    <tr
      aria-current={picked || undefined}
      data-connecting={connecting || undefined}
      {...cardBehaviour(board, card, useReadOnly())}
    >
      <td data-column="Pick">
        <input
          type="checkbox"
          tabIndex={-1}
          aria-label={`Select ${card.title}`}
          checked={picked}
          onChange={() => togglePicked(card.id)}
        />
      </td>
      <td data-column="Chat">
        <div className="row">
          <Kind className="muted" role="img" aria-label={kind} />
          <CardTitle board={board} card={card} />
          <Slot name="CardBadges" props={{ board, card }} />
        </div>
      </td>
      <td data-column="State">
        <StateDot state={chat.state} />
      </td>
      <td data-column="Since">{chat.since !== null && <Time at={chat.since} format="short" />}</td>
      <td data-column="Doing">{chat.detail}</td>
      <td data-column="Model">{chat.model}</td>
      <td data-column="Branch">{chat.branch}</td>
      <td data-column="Arrows">{arrows || ""}</td>
    </tr>
  );
});
