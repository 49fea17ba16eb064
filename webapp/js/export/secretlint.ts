/** Keys and tokens in the formats that their vendors use, found by secretlint's recommended rules. */
import { lintSource } from "@secretlint/core";
import { rules } from "@secretlint/secretlint-rule-preset-recommend";

// A comment in a message must not turn masking off. The core masks only the password in an address.
const LEFT_OUT = /filter-comments|basicauth|database-connection-string/;

const config = {
  rules: rules.filter((rule) => !LEFT_OUT.test(rule.meta.id)).map((rule) => ({ id: rule.meta.id, rule })),
} as Parameters<typeof lintSource>[0]["options"]["config"];

export async function findSecrets(content: string): Promise<string[]> {
  const { messages } = await lintSource({
    source: { content, filePath: "export.txt", ext: ".txt", contentType: "text" },
    options: { config, noPhysicFilePath: true },
  });
  // The range of an AWS key starts at its label, so the reported value is used where there is one.
  const values = messages.map(
    ({ range, data }) => (data as { KEY?: string })?.KEY ?? content.slice(...range),
  );
  return [...new Set(values)];
}
