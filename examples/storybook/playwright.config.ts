import { defineConfig } from "@playwright/test";

export default defineConfig({
  reporter: "list",
  timeout: 90_000,
  expect: { timeout: 30_000 },
  webServer: { command: "npm run build && sirv storybook-static --port 4312 --quiet", port: 4312, timeout: 300_000 },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost", "--disable-quic"],
    },
  },
});
