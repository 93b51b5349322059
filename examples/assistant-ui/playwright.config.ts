import { defineConfig } from "@playwright/test";

export default defineConfig({
  reporter: "list",
  // The audit keeps two cores busy by itself.
  workers: 1,
  timeout: 90_000,
  expect: { timeout: 30_000 },
  webServer: {
    command: "vite build --logLevel error && vite preview --port 4311 --strictPort",
    port: 4311,
    timeout: 300_000,
  },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--disable-quic"],
    },
  },
});
