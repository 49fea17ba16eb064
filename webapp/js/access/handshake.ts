/** Page and bridge prove a secret to each other, the bridge first. Its half is `talkboard/access/keys.py`. */

import { AccessError } from "./error";
import { hex, type Secret, secretOf } from "./secret";

const PATIENCE_MS = 20_000;

interface Admitted {
  bearer: string;
  /** The key that the bridge has stored, if the secret was a code. */
  lastingKey(): Promise<Secret>;
}

/** Undefined if the bridge does not know the secret. A stranger gets only its id and a nonce. */
export async function handshake(secret: Secret): Promise<Admitted | undefined> {
  const nonce = hex(crypto.getRandomValues(new Uint8Array(16)));
  const challenge = await post("/access/challenge", { id: secret.id, nonce });
  if (challenge.locked === true) return undefined;
  const sign = (purpose: "bridge" | "page" | "key") => {
    const text = [purpose, location.origin, nonce, challenge.nonce].join("\n");
    return crypto.subtle.sign("HMAC", secret.key, new TextEncoder().encode(text));
  };
  if (challenge.proof !== hex(await sign("bridge"))) throw new AccessError("away");
  const answer = await post("/access/answer", { nonce: challenge.nonce, proof: hex(await sign("page")) });
  if (answer.locked === true) return undefined;
  if (typeof answer.bearer !== "string") throw new AccessError("away");
  return { bearer: answer.bearer, lastingKey: async () => secretOf(new Uint8Array(await sign("key"))) };
}

async function post(path: string, body: object): Promise<Record<string, unknown>> {
  try {
    const response = await fetch(path, {
      method: "POST",
      body: JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    return { ...(await response.json()) };
  } catch (cause) {
    throw new AccessError("away", { cause });
  }
}
