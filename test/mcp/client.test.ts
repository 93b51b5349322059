import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { connect, linkOf, resourceOf, textOf } from "./clients.js";
import { bundledFiles, type Served, STDIO, serve } from "./serve.js";

const NAMES = [...bundledFiles().keys()].flatMap((path) => /^(.+)\/fixture\.yaml$/.exec(path)?.[1] ?? []).sort();

let served: Served;
beforeAll(async () => {
  served = await serve();
});
afterAll(() => served.close());

describe.each([
  ["HTTP", "modern"],
  ["HTTP", "legacy"],
  ["stdio", "modern"],
  ["stdio", "legacy"],
] as const)("the official client over %s, in the %s era", (transport, era) => {
  let client: Client;
  beforeAll(async () => {
    client = await connect(transport === "HTTP" ? served.url : new StdioClientTransport(STDIO), era);
  });
  afterAll(() => client.close());

  test("negotiates its own revision", () => {
    expect(client.getNegotiatedProtocolVersion()).toBe(era === "modern" ? "2026-07-28" : "2025-11-25");
  });

  test("lists and calls every fixture", async () => {
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name).sort()).toEqual(NAMES);
    for (const { name, inputSchema } of tools) {
      const result = await client.callTool({ name, arguments: inputSchema.required && { url: "http://localhost/" } });
      expect(result.isError, name).toBeFalsy();
      expect(textOf(result), name).toMatch(/^(?![\s\S]*\{\{)\S/);
    }
  });

  test("reads every listed resource", async () => {
    const { resources } = await client.listResources();
    expect(resources.length).toBeGreaterThan(20);
    for (const { uri, mimeType } of resources) {
      expect((await client.readResource({ uri })).contents).toMatchObject([{ uri, mimeType }]);
    }
  });

  test("finds an app through its tool, and a link that opens it", async () => {
    const resourceUri = "ui://agui-mock/test-review";
    const tool = (await client.listTools()).tools.find(({ name }) => name === "generate_tests");
    expect(tool?._meta).toEqual({ ui: { resourceUri }, "ui/resourceUri": resourceUri });
    const page = await fetch(linkOf(await client.callTool({ name: "generate_tests", arguments: { suite: "Q&A #1" } })));
    expect(page.headers.get("content-security-policy")).toBe("sandbox allow-scripts allow-forms");
    expect(await page.text()).toContain('"suite":"Q&A #1"');
  });

  test("gets a URL resource that works offline", async () => {
    const { text = "" } = resourceOf(await client.callTool({ name: "showApiDocs" }));
    expect(text).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await (await fetch(text)).text()).toContain("Petstore API");
  });

  test("gets MCP's own errors for an unknown tool, an unknown resource and bad arguments", async () => {
    await expect(client.callTool({ name: "showSimpleHtm" })).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('Did you mean "showSimpleHtml"'),
    });
    await expect(client.readResource({ uri: "ui://nothing" })).rejects.toMatchObject({
      code: -32602,
      data: { uri: "ui://nothing" },
    });
    const result = await client.callTool({ name: "execute_tests", arguments: { simulate_drift: "yes" } });
    expect(result.isError).toBe(true);
    expect(textOf(result)).toContain('simulate_drift must be true or false, but is "yes"');
  });
});

test("stdio writes only JSON-RPC, and exits when its input ends although it served a page", async () => {
  const child = spawn(STDIO.command, STDIO.args, { stdio: ["pipe", "pipe", "ignore"] });
  const exited = once(child, "close");
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const hello = { protocolVersion: "2024-11-05", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "detect_and_heal" } },
  ];
  child.stdin.write(
    `not JSON\n${messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join("")}`,
  );
  await expect.poll(() => output).toMatch(/Open in a browser.*\n/);
  const replies = output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect((await fetch(linkOf(replies.at(-1).result))).status).toBe(200);
  child.stdin.end();
  expect(await exited).toEqual([0, null]);
  expect(
    output
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).id),
  ).toEqual([1, 2]);
});
