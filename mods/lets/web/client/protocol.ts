/** The LIP v1 envelope. */

export const LIP = 1;

export interface Envelope<Data = unknown> {
  lip: number;
  id: string;
  ts: number;
  dir: "up" | "down";
  from: string;
  type: string;
  data?: Data;
  re?: string;
  ttl?: number;
  ack?: boolean;
  seq?: number;
  done?: boolean;
}

export type Fields = Record<string, unknown>;
export type Status = "connecting" | "open" | "closed";
export type Handler<Data = Fields> = (data: Data, envelope: Envelope<Data>) => unknown;

export interface Hello {
  windowId: string;
  unique: string;
  version: string;
  caps: string[];
  hostVersion: string;
}

export interface Upload {
  path: string;
  url: string;
  w?: number;
  h?: number;
  bytes: number;
  mime: string;
  source: string;
  componentId?: string;
}

/** An id that sorts by time: ten base-36 digits of the clock, then ten random ones. */
export function mintId(prefix: string): string {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(10)), (byte) => (byte % 36).toString(36));
  return `${prefix}_${Date.now().toString(36).padStart(10, "0")}${random.join("")}`;
}
