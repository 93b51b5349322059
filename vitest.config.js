import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig(({ mode }) => ({
  test: {
    // `npm run test:slow` has what needs nginx, or installs every development dependency.
    include: [mode === "slow" ? "test/**/*.slow.ts" : "test/**/*.test.ts"],
    // Most tests wait for a process or a browser.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    // Generous, because tests start processes and browsers on busy machines. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
}));
