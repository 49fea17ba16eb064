/** The way in to the bridge: requests that carry a bearer, sent only to a bridge that has proved itself. */

import { AccessError } from "./error";
import { handshake } from "./handshake";
import { KeyStore } from "./keys";
import { secretOf } from "./secret";

export { AccessError };

const STREAM = "/api/stream";

export class Access {
  readonly #build: string;
  readonly #keys = new KeyStore();
  readonly #codes = new Set<string>();
  /** Set only while a stream is open: nothing else shows that the same program still has the port. */
  #trusted: { bearer: string } | undefined;
  #proving: Promise<string> | undefined;

  constructor(build: string) {
    this.#build = build;
  }

  /** Hands over the code from a printed link. It is used only if this browser has no working key. */
  offer(code: string): void {
    if (code) this.#codes.add(code);
  }

  /** Like `fetch`, for a path below `/api/`. Rejects with an `AccessError`, or as aborted. */
  async fetch(path: string, init: RequestInit = {}): Promise<Response> {
    let response = await this.#send(path, init);
    // The guard refused before anything ran, so it is safe to prove the key anew and ask again.
    if (response.status === 401) response = await this.#send(path, init);
    if (response.status === 401) throw new AccessError("locked");
    if (response.status === 409) throw new AccessError("outdated");
    return response;
  }

  async #send(path: string, init: RequestInit): Promise<Response> {
    const bearer = this.#trusted?.bearer ?? (await this.#prove());
    const headers = new Headers(init.headers);
    headers.set("Authorization", `Bearer ${bearer}`);
    headers.set("Talkboard-Build", this.#build);
    let response: Response;
    try {
      response = await fetch(path, { ...init, headers, cache: "no-store", redirect: "error" });
    } catch (cause) {
      if (init.signal?.aborted) throw cause;
      this.#trusted = undefined;
      throw new AccessError("away", { cause });
    }
    if (response.status === 401) this.#trusted = undefined;
    return path === STREAM && response.ok ? this.#trustWhileOpen(response, bearer) : response;
  }

  #trustWhileOpen(response: Response, bearer: string): Response {
    const source = response.body?.getReader();
    if (!source) return response;
    const trusted = { bearer };
    this.#trusted = trusted;
    const lost = () => {
      if (this.#trusted === trusted) this.#trusted = undefined;
    };
    source.closed.then(lost, lost);
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await source.read();
        if (value) controller.enqueue(value);
        else controller.close();
      },
      cancel: (reason) => source.cancel(reason),
    });
    return new Response(body, response);
  }

  #prove(): Promise<string> {
    this.#proving ??= this.#getIn().finally(() => {
      this.#proving = undefined;
    });
    return this.#proving;
  }

  /** A key that the bridge does not know is kept: whoever said so has proved nothing. */
  async #getIn(): Promise<string> {
    for await (const key of this.#keys.candidates()) {
      const admitted = await handshake(key);
      if (admitted) return admitted.bearer;
    }
    for (const code of this.#codes) {
      const admitted = await handshake(await secretOf(new TextEncoder().encode(code)));
      this.#codes.delete(code);
      if (admitted) {
        await this.#keys.keep(await admitted.lastingKey());
        return admitted.bearer;
      }
    }
    throw new AccessError("locked");
  }
}
