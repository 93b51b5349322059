import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { BIN, cli } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { listening } from "../../test/support/listening.js";
import { ask, post, runInput } from "../../test/support/mock.js";
import { callsOf, EVERYTHING, httpServer, project, resultsOf, start, stopped, TEST_SERVER } from "./setup.js";

const scenarios = callsOf(["pid", "hang", "crash", "capabilities", "last-page", "get-env"]);
const call = async (mock, tool) => resultsOf(await ask(mock, `#call-${tool}`))[0];
const STUBBORN = { ...TEST_SERVER, args: [...TEST_SERVER.args, "--stubborn"] };

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

function withNotes(server) {
  const NOTES = join(folderOf(), "notes");
  return { server: { ...server, env: { NOTES } }, notes: () => (existsSync(NOTES) ? readFileSync(NOTES, "utf8") : "") };
}

describe.each(["modern", "legacy"])("a %s server over HTTP", (era) => {
  test("is told that MCP Apps are supported, and is found again after it restarts", async () => {
    const first = await httpServer(era);
    const servers = { test: { connection: { type: "http", url: first.url }, retries: 0 } };
    const mock = await start({ servers, scenarios });
    expect(first.requests).toEqual([]);
    expect(JSON.parse(await call(mock, "capabilities")).extensions).toEqual({
      "io.modelcontextprotocol/ui": { mimeTypes: ["text/html;profile=mcp-app"] },
    });
    await first.stop();
    const second = await httpServer(era, first.port);
    expect(await call(mock, "last-page")).toBe("last-page was called");
    expect(second.notes).toEqual(["last-page"]);
  });

  test("is not sent a call again after a timeout", async () => {
    const server = await httpServer(era);
    const mock = await start({ servers: { test: { url: server.url, timeout: "3s", retries: 3 } }, scenarios });
    expect(await call(mock, "hang")).toContain('no answer within the "timeout" of 3000 ms');
    expect(await call(mock, "last-page")).toBe("last-page was called");
    expect(server.notes.filter((note) => note === "hang")).toHaveLength(1);
  });

  test("that stops during a call is reported as gone, not as slow", async () => {
    const server = await httpServer(era);
    const mock = await start({ servers: { test: { url: server.url, timeout: "20s" } }, scenarios });
    expect(await call(mock, "crash")).toMatch(/is unavailable: http:/);
  });

  test("has its call cancelled when the UI leaves", async () => {
    const server = await httpServer(era);
    const mock = await start({ servers: { test: { url: server.url } }, scenarios });
    const leaving = new AbortController();
    await post(`${mock.url}/agent`, runInput("#call-hang"), { signal: leaving.signal });
    await expect.poll(() => server.notes).toEqual(["hang"]);
    leaving.abort();
    await expect.poll(() => server.notes).toEqual(["hang", "cancelled"]);
    await expect.poll(mock.runs).toMatchObject([{ status: "aborted", warnings: [] }]);
  });
});

test("stdio works in both eras, and a call goes to the server that lists the tool on any page", async () => {
  const servers = { gone: { url: (await stopped()).url }, old: EVERYTHING, new: TEST_SERVER };
  const mock = await start({ servers, scenarios, flags: ["--log-level", "debug"] });
  expect(await call(mock, "last-page")).toBe("last-page was called");
  expect((await mock.runs())[0].mcpCalls).toMatchObject([{ server: "new", status: "ok" }]);
  await expect
    .poll(() => mock.output.stdout)
    .toMatch(/old: connected, with MCP 2025.*new: connected, with MCP 2026-07-28/s);
  expect(mock.output.stderr).toContain('"gone" is unavailable');
});

test("a wrong name of a tool or a server is explained", async () => {
  const { url } = await httpServer("modern");
  const wrong = { ...callsOf(["last-pgae"]), ...callsOf(["pid"], { server: "c" }) };
  const mock = await start({ servers: { a: { url }, b: { url } }, scenarios: wrong });
  expect(await call(mock, "last-pgae")).toContain('Did you mean "last-page"?');
  expect(await call(mock, "pid")).toContain('The servers are: "a", "b".');
});

test("connecting is tried as often as retries says", async () => {
  let attempts = 0;
  const { url } = await listening((_, response) => response.writeHead(401).end(`${++attempts}`));
  const mock = await start({ servers: { test: { url, retries: 2 } }, scenarios });
  expect(await call(mock, "pid")).toContain("HTTP 401");
  expect(attempts).toBe(3);
});

test("a program that dies in a call is not sent it again, and is started anew for the next", async () => {
  const { server, notes } = withNotes(TEST_SERVER);
  const mock = await start({ servers: { test: { ...server, retries: 3 } }, scenarios });
  const pids = await Promise.all([call(mock, "pid"), call(mock, "pid")]);
  expect(pids[1]).toBe(pids[0]);
  expect(await call(mock, "crash")).toContain("is unavailable");
  expect(Number(await call(mock, "pid"))).not.toBeOneOf([Number(pids[0]), Number.NaN]);
  expect(notes()).toBe("pid\npid\ncrash\npid\n");
});

test("a program ends with the mock, even one that outlives its input", async () => {
  const mock = await start({ servers: { test: STUBBORN }, scenarios });
  const pid = Number(await call(mock, "pid"));
  expect(isRunning(pid)).toBe(true);
  mock.child.kill();
  expect((await mock.exited).code).toBe(0);
  expect(isRunning(pid)).toBe(false);
});

test("a program ends with a run that a signal stops", async () => {
  const cwd = project({ test: STUBBORN }, { both: [{ mcp: { tool: "pid" } }, { wait: "50s" }, { text: "Late." }] });
  const child = spawn(process.execPath, [BIN, "run", "#both", "--mcp-config", "mcp.json"], { cwd });
  onTestFinished(() => child.kill());
  let printed = "";
  child.stdout.on("data", (text) => (printed += text));
  await expect.poll(() => printed).toMatch(/result \d+/);
  child.kill();
  expect(await once(child, "exit")).toEqual([null, "SIGTERM"]);
  expect(isRunning(Number(/result (\d+)/.exec(printed)[1]))).toBe(false);
});

test("list --mcp shows what each server has, and says why another cannot be reached", async () => {
  const cwd = project({
    everything: EVERYTHING,
    paged: TEST_SERVER,
    missing: { command: "./no-such-program" },
    broken: { command: process.execPath, args: ["-e", "throw new Error('No database')"] },
    astray: { ...TEST_SERVER, cwd: "nowhere" },
    off: { command: "./no-such-program", enabled: false },
  });
  const { code, stdout, stderr } = await cli(["list", "--mcp", "--mcp-config", "mcp.json"], { cwd });
  expect(code).toBe(1);
  expect(stdout).toMatch(
    /everything: tools.*get-sum.*resources.*text\/\{resourceId\}.*prompts.*args-prompt.*last-page/s,
  );
  expect(stdout).toMatch(/missing: unavailable\nbroken: unavailable\nastray: unavailable\n$/);
  expect(stderr).toContain('the command "./no-such-program" was not found');
  expect(stderr).toContain("It said: Error: No database");
  expect(stderr).toMatch(/"cwd".*is not a folder/);
});

test("secrets reach the server, but not the log, the events or the journal", async () => {
  const server = await httpServer("legacy");
  const echoing = await listening(({ url, headers }, response) =>
    response.writeHead(500).end(url + headers.authorization),
  );
  const secretUrl = ({ url }) => `${url.replace("//", "//user:hush-password@")}/hush0123456789abcdefgh?key=hush-query`;
  const servers = {
    http: { url: secretUrl(server), headers: { "X-Api-Key": "hush-header" } },
    echoing: { url: secretUrl(echoing), retries: 0 },
    everything: {
      ...EVERYTHING,
      // biome-ignore lint/suspicious/noTemplateCurlyInString: it is the file's own syntax
      env: { API_TOKEN: "${env:TOKEN}", DB: "pg://me:hush-db@db/x", GREETING: "plain-value" },
    },
    loud: {
      command: process.execPath,
      args: ["-e", "throw new Error(process.argv.slice(2))", "--", "--token", "hush-flag", "hush9876543210abcdefgh"],
    },
  };
  const tour = [
    { mcp: { server: "everything", tool: "get-env" } },
    ...["echoing", "loud", "http"].map((name) => ({ mcp: { server: name, tool: "pid" } })),
  ];
  const env = { TOKEN: "hush-variable", UNRELATED: "hush-unrelated" };
  const mock = await start({ servers, scenarios: { tour }, env, flags: ["--log-level", "debug"] });
  const results = resultsOf(await ask(mock, "#tour"));
  expect(JSON.parse(results[0])).toMatchObject({ API_TOKEN: "[hidden]", GREETING: "plain-value" });
  expect(results.slice(1)).toEqual([
    expect.stringContaining("HTTP 500"),
    expect.stringContaining("Error: [hidden],[hidden]"),
    `${process.pid}`,
  ]);
  expect(server.requests.at(-1)).toMatchObject({
    url: "/mcp/hush0123456789abcdefgh?key=hush-query",
    headers: { "x-api-key": "hush-header", authorization: `Basic ${btoa("user:hush-password")}` },
  });
  await expect.poll(() => mock.output.stdout).toContain("finished");
  expect(await mock.traces()).not.toContain("hush");
});

test("with a server set, a page from elsewhere may not use the mock routes", async () => {
  const mock = await start({ servers: { test: TEST_SERVER } });
  const from = async (origin) => (await post(`${mock.url}/agent`, runInput("Hi"), { headers: { origin } })).status;
  expect([await from("https://example.com"), await from("http://localhost:5173")]).toEqual([403, 200]);
});
