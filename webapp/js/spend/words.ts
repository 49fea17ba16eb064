import type { Spent, TokenCounts } from "../generated/core";

const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const DOLLARS = new Intl.NumberFormat("en", { style: "currency", currency: "USD" });

/** "288k", "1.2M". */
export const short = (count: number) => SHORT.format(count).replace("K", "k");
export const exact = (count: number) => count.toLocaleString("en");
export const money = ({ dollars }: Spent) => (dollars === null ? null : DOLLARS.format(dollars));

export function allTokens({ input, cache_write, cache_read, output }: TokenCounts): number {
  return input + cache_write + cache_read + output;
}
