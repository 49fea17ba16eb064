/** The one name that a topic has for given arguments, such as `board{"id":"4f2a"}`. */

function sorted(_key: string, value: unknown): unknown {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** The topic's name, then its arguments as JSON with sorted keys and no spaces. */
export function topicKey(topic: string, args: object): string {
  return topic + JSON.stringify(args, sorted);
}
