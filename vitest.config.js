import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const ALL = {
  include: ["test/**/*.test.ts"],
  // Most of the time goes in waiting for a process or a browser.
  maxWorkers: Math.min(8, availableParallelism() + 1),
};

const MODES = {
  // A *.built.test.ts needs dist/, the command or a browser. A *.heavy.test.ts waits on real time, or tries many cases.
  fast: {
    ...ALL,
    exclude: ["**/node_modules/**", "**/*.{built,heavy}.test.ts"],
    // A worker imports the source once, and not again for each file.
    isolate: false,
    globalSetup: ["test/support/precompile-responses.ts"],
  },
  // These need a program such as nginx, or install every development dependency.
  slow: { ...ALL, include: ["test/**/*.slow.ts"] },
};

export default defineConfig(({ mode }) => ({
  test: {
    ...(MODES[mode] ?? ALL),
    setupFiles: ["test/support/no-warnings.ts"],
    // Generous, because tests start processes and browsers on busy machines. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
}));
