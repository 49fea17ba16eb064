import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["tests/**/*.test.ts", "webapp/js/**/*.test.ts", "mods/lets/web/**/*.test.ts"],
    testTimeout: 120_000, // only to end a test that hangs
  },
});
