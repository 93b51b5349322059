import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const project = (test) => ({ extends: true, test });

export default defineConfig({
  test: {
    projects: [
      // `npm test` runs these, which need only Node and the build.
      // Files share their workers, because loading the source again for each would take a third of the time.
      project({ name: "main", include: ["test/**/*.test.ts"], isolate: false }),
      // `npm run test:e2e` runs these, which need a browser, the packed package, or a package that e2e/ installs.
      project({ name: "e2e", include: ["e2e/**/*.test.ts"], exclude: ["e2e/release/**", "**/node_modules/**"] }),
      // `.ci/release` runs these, which take minutes each or need a program such as nginx.
      project({ name: "release", include: ["e2e/release/*.test.ts"] }),
    ],
    // Much of the time goes in waiting for a process or a browser.
    maxWorkers: Math.min(8, availableParallelism() + 1),
    setupFiles: ["test/support/no-warnings.ts"],
    // These are generous, because tests start processes and browsers on busy machines. No test asserts on speed.
    testTimeout: 60_000,
    hookTimeout: 600_000,
    expect: { requireAssertions: true, poll: { timeout: 20_000 } },
  },
});
