const MESSAGES = {
  locked: "This browser has no key. Run talkboard, and open the link that it prints.",
  away: "talkboard does not answer.",
  outdated: "This page and talkboard are of different versions.",
};

/** Why the bridge cannot be asked. `away` covers a stranger on the port, too. */
export class AccessError extends Error {
  override readonly name = "AccessError";
  readonly kind: keyof typeof MESSAGES;

  constructor(kind: keyof typeof MESSAGES, options?: ErrorOptions) {
    super(MESSAGES[kind], options);
    this.kind = kind;
  }
}
