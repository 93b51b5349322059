import { defineConfig } from "sunpeak/test/config";

// One project for each of sunpeak's hosts, ChatGPT and Claude.
const config = defineConfig({
  server: { command: "agui-mock", args: ["mcp"] },
  use: {
    launchOptions: {
      executablePath: process.env.CHROMIUM_PATH,
      args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1", "--disable-quic"],
    },
  },
});

export default {
  ...config,
  retries: 0,
  expect: { timeout: 30_000 },
  // CI keeps sunpeak from opening the desktop's browser.
  webServer: { ...config.webServer, env: { CI: "true" }, reuseExistingServer: false },
};
