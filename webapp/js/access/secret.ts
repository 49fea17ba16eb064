/** A code or a lasting key. It can sign, and no script can read it back. */
export interface Secret {
  id: string;
  key: CryptoKey;
}

export function hex(bytes: ArrayBuffer | Uint8Array): string {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

export async function secretOf(bytes: Uint8Array<ArrayBuffer>): Promise<Secret> {
  const named = new Uint8Array([...new TextEncoder().encode("id\n"), ...bytes]);
  return {
    id: hex(await crypto.subtle.digest("SHA-256", named)).slice(0, 32),
    key: await crypto.subtle.importKey("raw", bytes, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]),
  };
}
