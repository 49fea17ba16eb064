/** /sdk/lets-client.js: one window's connection to its host. */
import { reloadForNewWindow, takeCredentials } from "./credentials";
import { Outbox } from "./outbox";
import type { Envelope, Fields, Handler, Hello, Status, Upload } from "./protocol";
import { LIP, mintId } from "./protocol";

export type { Envelope, Fields, Upload };

export interface LetsOptions {
  unique?: string;
  version?: string;
  caps?: string[];
  windowId?: string;
  token?: string;
  base?: string;
}

const FIRST_RETRY_MS = 500;
const LAST_RETRY_MS = 10_000;
/** The host sends these once on connect, so they are kept for a shell that mounts later. */
const STANDING_TYPES = ["entity.persona", "session.listening"];

export class Lets {
  unique: string;
  version: string;
  caps: string[];
  windowId: string;
  token: string;
  base: string;
  from: string;
  hello: Hello | null = null;
  status: Status = "closed";
  readonly standing = new Map<string, Envelope<Fields>>();

  private readonly handlers = new Map<string, Set<Handler>>();
  private readonly statusHandlers = new Set<(status: Status) => void>();
  private readonly outbox: Outbox;
  private stream: EventSource | undefined;
  private pageListeners: AbortController | undefined;
  private retryMs = FIRST_RETRY_MS;
  private retryTimer: ReturnType<typeof setTimeout> | undefined;
  private unloading = false;

  /** Makes a client and opens its stream. No command is dispatched before this returns. */
  static connect(options: LetsOptions = {}): Lets {
    return new Lets(options).open();
  }

  constructor(options: LetsOptions = {}) {
    const { windowId, token } = takeCredentials(options);
    this.unique = options.unique || document.body?.dataset.unique || "unknown";
    this.version = options.version ?? "0.0.0";
    this.caps = options.caps ?? [];
    this.windowId = windowId;
    this.token = token;
    this.base = options.base ?? "";
    this.from = `unique:${this.unique}#${windowId}`;
    this.outbox = new Outbox(
      (body, keepalive) => this.request(this.route("event"), body, "application/json", keepalive),
      (body) => navigator.sendBeacon(this.base + this.route("event", { t: this.token }), body),
    );
  }

  /** Connects, and reconnects whenever the stream breaks. */
  open(): this {
    if (this.pageListeners) return this;
    this.pageListeners = new AbortController();
    this.outbox.retries = true;
    this.watchPage(this.pageListeners.signal);
    this.openStream();
    return this;
  }

  /** Posts what is queued and disconnects for good. */
  close(): void {
    this.pageListeners?.abort();
    this.pageListeners = undefined;
    clearTimeout(this.retryTimer);
    this.stream?.close();
    this.outbox.retries = false;
    void this.outbox.flush();
    this.setStatus("closed");
  }

  /** Calls `handler` for commands of a type, of `<domain>.*`, or `*`. Returns a function that stops it. */
  on<Data = Fields>(type: string, handler: Handler<Data>): () => void {
    const handlers = this.handlers.get(type) ?? new Set();
    this.handlers.set(type, handlers.add(handler as Handler));
    return () => void handlers.delete(handler as Handler);
  }

  /** Calls `handler` each time `status` changes. Returns a function that stops it. */
  onStatus(handler: (status: Status) => void): () => void {
    this.statusHandlers.add(handler);
    return () => void this.statusHandlers.delete(handler);
  }

  /** Builds an event without sending it. */
  envelope(type: string, data: unknown = {}, extra?: Partial<Envelope>): Envelope {
    const id = mintId(type === "lip.ack" ? "ak" : "ev");
    return { lip: LIP, id, ts: Date.now(), dir: "up", from: this.from, type, data, ...extra };
  }

  /** Queues an event, to be posted within 50 ms. */
  emit(type: string, data: unknown = {}, extra?: Partial<Envelope>): Envelope {
    const envelope = this.envelope(type, data, extra);
    void this.enqueue(envelope);
    return envelope;
  }

  /** Posts an event now, after any that are queued. Resolves to whether the host took it. */
  emitNow(type: string, data: unknown = {}, extra?: Partial<Envelope>): Promise<boolean> {
    const accepted = this.enqueue(this.envelope(type, data, extra));
    void this.outbox.flush();
    return accepted;
  }

  /** Stores a file on the host, which tells Claude about it. */
  upload(blob: Blob, options: { source?: string; componentId?: string; name?: string } = {}) {
    const name = options.name ?? (blob instanceof File ? blob.name : undefined);
    const path = this.route("upload", {
      source: options.source ?? "file",
      component: options.componentId,
      name,
    });
    return this.json<Upload>("upload", this.request(path, blob, blob.type || "application/octet-stream"));
  }

  /** Fetches JSON from the host with this window's token. */
  get<Answer = unknown>(path: string): Promise<Answer> {
    return this.json<Answer>(`GET ${path}`, this.request(path));
  }

  private enqueue(envelope: Envelope): Promise<boolean> {
    const accepted = this.outbox.add(envelope);
    if (this.unloading) this.outbox.flushOnUnload();
    return accepted;
  }

  private route(name: string, query: Record<string, string | undefined> = {}): string {
    const params = new URLSearchParams({ w: this.windowId });
    for (const [key, value] of Object.entries(query)) if (value) params.set(key, value);
    return `/lip/${name}?${params}`;
  }

  private request(path: string, body?: BodyInit, type?: string, keepalive = false): Promise<Response> {
    const headers = { "x-lets-token": this.token, ...(type && { "content-type": type }) };
    return fetch(this.base + path, { method: body === undefined ? "GET" : "POST", headers, body, keepalive });
  }

  private async json<Answer>(what: string, request: Promise<Response>): Promise<Answer> {
    const response = await request;
    if (response.ok) return response.json();
    const refusal = await response.json().catch(() => null);
    throw new Error(`${what} failed (${response.status}): ${refusal?.error ?? response.statusText}`);
  }

  private watchPage(signal: AbortSignal): void {
    const setUnloading = (event: PageTransitionEvent) => {
      this.unloading = event.type === "pagehide";
      if (this.unloading) this.outbox.flushOnUnload();
    };
    addEventListener("pagehide", setUnloading, { signal });
    addEventListener("pageshow", setUnloading, { signal });
    addEventListener("hashchange", reloadForNewWindow, { signal });
    const reportFocus = () => this.emit(document.hidden ? "session.blur" : "session.focus");
    document.addEventListener("visibilitychange", reportFocus, { signal });
  }

  private openStream(): void {
    const stream = new EventSource(this.base + this.route("stream", { u: this.unique, t: this.token }));
    this.stream = stream;
    stream.onopen = () => {
      this.retryMs = FIRST_RETRY_MS;
      const { unique, version, caps } = this;
      const viewport = { w: innerWidth, h: innerHeight };
      void this.emitNow("lip.ready", { unique, version, caps, viewport, ua: navigator.userAgent });
      this.setStatus("open");
    };
    stream.onmessage = (message) => {
      for (const envelope of [JSON.parse(message.data)].flat()) void this.receive(envelope);
    };
    stream.onerror = () => {
      stream.close();
      this.retryTimer = setTimeout(() => this.openStream(), this.retryMs);
      this.retryMs = Math.min(this.retryMs * 2, LAST_RETRY_MS);
      this.setStatus("connecting");
    };
    this.setStatus("connecting");
  }

  private setStatus(status: Status): void {
    if (status === this.status) return;
    this.status = status;
    for (const handler of [...this.statusHandlers]) {
      try {
        handler(status);
      } catch (error) {
        console.error("lets: a status handler failed", error);
      }
    }
  }

  private async receive(envelope: Envelope<Fields>): Promise<void> {
    if (typeof envelope?.type !== "string") return;
    const { type, id: re } = envelope;
    if (Math.trunc(envelope.lip) !== LIP) {
      const message = `This page speaks LIP ${LIP}, not ${envelope.lip}`;
      return void this.emitNow("lip.error", { code: "unsupported", message, re }, { re });
    }
    const data = envelope.data ?? {};
    if (type === "lip.hello") this.hello = data as unknown as Hello;
    if (type === "lip.ping") void this.emitNow("lip.pong", {}, { re });
    if (STANDING_TYPES.includes(type)) this.standing.set(type, envelope);

    const patterns = [type, `${type.split(".")[0]}.*`, "*"];
    const handlers = patterns.flatMap((pattern) => [...(this.handlers.get(pattern) ?? [])]);
    const outcomes = await Promise.allSettled(handlers.map(async (handler) => handler(data, envelope)));
    const failure = outcomes.find((outcome) => outcome.status === "rejected");
    if (failure) console.warn(`lets: ${type} failed:`, failure.reason);
    if (!envelope.ack) return;
    const error = failure && String(failure.reason?.message ?? failure.reason);
    void this.emitNow("lip.ack", { ok: !failure, error }, { re });
  }
}

export default Lets;
