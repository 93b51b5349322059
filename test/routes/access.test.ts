import { expect, test } from "vitest";
import { ANSWER, FOLLOW_UP, mockFor, runInput } from "../support/mock.js";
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
