import { buildTypes } from "./types.mjs";

await buildTypes();
if (process.argv[2] !== "types") {
  const [{ build }, { appConfig }] = await Promise.all([import("vite"), import("./vite.mjs")]);
  await build(appConfig({ __BUILD__: "dev" }));
}
