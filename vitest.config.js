import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // Generous, because tests start processes and browsers on busy machines. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
});
