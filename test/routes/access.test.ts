import { expect, test } from "vitest";
import { serving } from "../support/cli.js";
import { ANSWER, FOLLOW_UP, mockFor, post, runInput } from "../support/mock.js";
import { raw } from "../support/raw.js";

const FOREIGN = "https://app.example.com";

test.each([ANSWER, FOLLOW_UP, "/agent", "/api/chat"])("a preflight for %s gets what it asks for", async (path) => {
  const { status, headers } = await raw((await mockFor()).url + path, {
    method: "OPTIONS",
    headers: {
      origin: FOREIGN,
      "access-control-request-method": "POST",
      "access-control-request-headers": "authorization, x-tenant-id",
    },
  });
  expect(status).toBe(204);
  expect(headers).toMatchObject({
    "access-control-allow-origin": FOREIGN,
    "access-control-allow-credentials": "true",
    "access-control-allow-headers": "authorization, x-tenant-id",
  });
});

test.each([
  [{}, true],
  [{ origin: "http://localhost:5173" }, true],
  [{ origin: "http://127.0.0.1:6006" }, true],
  [{ origin: "http://[::1]:6006" }, true],
  [{ host: "192.0.2.7:3000", origin: "http://192.0.2.7:3000" }, true],
  [{ origin: FOREIGN }, false],
  [{ origin: "null" }, false],
  [{ origin: "http://localhost.example.com" }, false],
  [{ origin: "http://192.0.2.7:3000" }, false],
  [{ host: "rebound.example.com", origin: "http://rebound.example.com" }, false],
  [{ host: "127.0.0.1.example.com" }, false],
])("with %j, the guarded routes are open: %s", async (headers, open) => {
  const { url } = await mockFor();
  for (const [method, path] of [
    ["GET", "/__mock/runs"],
    ["GET", "/__MOCK/runs/"],
    ["DELETE", "/__mock/next"],
    ["POST", "/mcp"],
    ["POST", "/MCP/"],
  ]) {
    expect((await raw(url + path, { method, headers })).status !== 403, `${method} ${path}`).toBe(open);
  }
  expect((await raw(`${url}/agent`, { body: runInput("Hi"), headers })).status).toBe(200);
});

test("--allow-origin and --allow-host open the guarded routes to those alone", async () => {
  const { url } = await serving(["--port", "0", "--allow-origin", `${FOREIGN}/`, "--allow-host", "Mock.example.com"]);
  const status = async (headers) => (await raw(`${url}/__mock/runs`, { headers })).status;
  expect(await status({ origin: FOREIGN })).toBe(200);
  expect(await status({ host: "mock.example.com:8080" })).toBe(200);
  expect(await status({ origin: `${FOREIGN}:8443` })).toBe(403);
  expect(await status({ host: "other.example.com" })).toBe(403);
});

test("credentials reach neither the log nor the journal", async () => {
  const { url, output } = await serving(["--port", "0", "--speed", "instant", "--log-level", "debug"], {
    env: { LOG_PRETTY: "false" },
  });
  const headers = { authorization: "Bearer s3cret", cookie: "id=s3cret", "x-api-key": "s3cret" };
  await (await post(`${url}/agent?key=s3cret`, runInput("Hi"), { headers })).text();
  await expect.poll(() => output.stdout).toContain("finished");
  const journal = await (await fetch(`${url}/__mock/runs`)).text();
  expect(journal).toContain("authorization");
  expect(journal + output.stdout + output.stderr).not.toContain("s3cret");
});
