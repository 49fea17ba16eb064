/** Tokens over time, as bars. */
import { useTopic } from "../link";
import type { BoardProps } from "../shell";
import { Select, useStored } from "../ui";
import { allTokens, exact, short } from "./words";

const DAY = 24 * 60 * 60 * 1000;
const DATE = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });
const MOMENT = new Intl.DateTimeFormat(undefined, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export function Chart({ board, card }: BoardProps & { card: string | null }) {
  const [measure, setMeasure] = useStored<string>("spend.measure", "output");
  const [hours, setHours] = useStored<string>("spend.hours", "");
  const args = { board, card, hours: Number(hours) || null, zone: -new Date().getTimezoneOffset() };
  const chart = useTopic("spend_chart", args, { keepPrevious: true });
  if (!chart) return null;
  const { start, step } = chart;
  const bars = chart.bars.map((bar, index) => ({
    from: start + index * step,
    tokens: measure === "output" ? bar.output : allTokens(bar),
  }));
  const peak = bars.reduce((most, bar) => (bar.tokens > most.tokens ? bar : most));
  const times = step < DAY ? MOMENT : DATE;
  const describe = ({ from, tokens }: typeof peak) =>
    `${exact(tokens)} tokens, ${times.formatRange(from, from + step - (step < DAY ? 0 : 1))}`;
  return (
    <div className="stack tight">
      <div className="chart-choices row">
        <Select aria-label="Tokens to chart" value={measure} onValue={setMeasure}>
          <option value="output">Output</option>
          <option value="all">All tokens</option>
        </Select>
        <Select aria-label="Time to chart" value={hours} onValue={setHours}>
          <option value="">All time</option>
          <option value="3">Last 3 hours</option>
          <option value="24">Last day</option>
          <option value="168">Last week</option>
        </Select>
      </div>
      <span className="hint">{short(peak.tokens)}</span>
      <div className="chart" role="img" aria-label={`Tokens over time. The peak is ${describe(peak)}.`}>
        {bars.map((bar) => (
          <div key={bar.from} data-tip={describe(bar)}>
            {bar.tokens > 0 && <div style={{ height: `${(100 * bar.tokens) / peak.tokens}%` }} />}
          </div>
        ))}
      </div>
      <div className="row hint">
        <span className="grow">{times.format(start)}</span>
        <span>{times.format(start + bars.length * step - (step < DAY ? 0 : 1))}</span>
      </div>
    </div>
  );
}
