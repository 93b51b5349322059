import { expect, test } from "vitest";
import { cli, serving } from "../support/cli.js";
import { folderOf } from "../support/files.js";
import { mockFor } from "../support/mock.js";

test("diff makes a scenario's MCP calls, and skips it when it has no server", async () => {
  const cwd = folderOf({
    "responses/status.yaml": "steps: [mcp: { tool: get_status }]",
    "responses/plain.md": "Hello",
    "mcp.json": JSON.stringify({ mcpServers: { fixtures: { url: `${(await mockFor()).url}/mcp` } } }),
  });
  const { url } = await serving(["--port", "0", "--speed", "instant", "--mcp-config", "mcp.json"], { cwd });
  const diff = (...flags) => cli(["diff", "responses", `${url}/agent`, ...flags], { cwd });
  expect(await diff("--mcp-config", "mcp.json")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("status: cosmetic"),
  });
  expect(await diff()).toMatchObject({ code: 0, stdout: expect.stringMatching(/status: skipped.*No MCP server/) });
});
