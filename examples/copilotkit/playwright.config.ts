import { defineConfig } from "@playwright/test";

process.env.COPILOTKIT_TELEMETRY_DISABLED = "true";

export default defineConfig({
  reporter: "list",
  // The audit keeps two cores busy by itself.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  webServer: {
    command: "vite build --logLevel error && vite preview --port 4313 --strictPort",
    port: 4313,
    timeout: 300_000,
  },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--disable-quic"],
    },
  },
});
