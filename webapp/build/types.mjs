/** Generates the TypeScript types of the core's topics and intents from their Python signatures. */

import { join } from "node:path";
import { hashOf, PYTHON_SOURCES, python, ROOT, step, write } from "./steps.mjs";

const OUTPUT = join(ROOT, "webapp/js/generated/core.ts");

/** Python's fixed-length tuples, in the older spelling that the generator reads. */
function withOldTuples(_key, node) {
  if (!node?.prefixItems) return node;
  const { prefixItems, ...rest } = node;
  return { ...rest, items: prefixItems };
}

export function buildTypes() {
  const key = hashOf([...PYTHON_SOURCES, "webapp/build/schema.py", "webapp/build/types.mjs"]);
  return step("types", key, OUTPUT, async () => {
    const [printed, { compile }] = await Promise.all([
      python(["webapp/build/schema.py"]),
      import("json-schema-to-typescript"),
    ]);
    const { schema, constants } = JSON.parse(printed, withOldTuples);
    const types = await compile(schema, "Everything", {
      additionalProperties: false,
      bannerComment: "// Generated from talkboard_core by `npm run types`.",
      format: false,
    });
    const values = Object.entries(constants).map(([name, value]) => `export const ${name} = ${value};\n`);
    write(OUTPUT, `${types}\n${values.join("")}`);
  });
}
