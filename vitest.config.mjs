import { defineConfig } from "vitest/config";

export default defineConfig({
  test: { include: ["tests/**/*.test.ts", "webapp/js/**/*.test.ts", "mods/lets/web/**/*.test.ts"] },
});
