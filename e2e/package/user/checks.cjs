// Tests as a user writes them, which Vitest and Jest both run. `runner` is `vi` or `jest`.
const { mkdtempSync, writeFileSync } = require("node:fs");
const { createServer } = require("node:http");
const { join } = require("node:path");

const asking = (content) => ({
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify({ threadId: "t", runId: "r", messages: [{ id: "m", role: "user", content }] }),
});
const scenarios = { default: "Café au lait" };
const textOf = (events) => events.map(({ delta }) => delta ?? "").join("");
const eventsOf = async (reply) =>
  Array.from((await (await reply).text()).matchAll(/^data: (.*)\n\n/gm), ([, data]) => JSON.parse(data));
const YEAR_2025 = Date.UTC(2025, 0, 1);

/** What holds for `startMock` and `mockMiddleware` alike. */
function checkRuns(start) {
  test("a paced run arrives whole, in real time", async () => {
    const mock = await start();
    const events = await eventsOf(fetch(`${mock.url}/agent`, asking("Hi #wait=20ms #split")));
    expect(textOf(events)).toBe("Café au lait");
    expect(events[0].timestamp).toBeGreaterThan(YEAR_2025);
    expect(Date.parse(mock.runs()[0].startedAt)).toBeGreaterThan(YEAR_2025);
  });

  test("a fixture and shared state arrive", async () => {
    const { url } = await start({ speed: "instant" });
    expect(await (await fetch(`${url}/agent`, asking("#showInteractiveForm"))).text()).toContain("mcp-ui-resource");
    expect((await eventsOf(fetch(`${url}/agent`, asking("#shared-state")))).at(-1).type).toBe("RUN_FINISHED");
  });

  test("bad requests are refused", async () => {
    const { url } = await start();
    expect((await fetch(`${url}/agent`, { ...asking(""), body: "{" })).status).toBe(400);
    expect((await fetch(`${url}/agent`, { ...asking(""), headers: { "content-encoding": "gzip" } })).status).toBe(400);
  });

  test("#drop breaks the connection", async () => {
    const { url } = await start();
    await expect(eventsOf(fetch(`${url}/agent`, asking("Hi #drop")))).rejects.toThrow();
  });

  test("paused() times out, and gives a run that can be resumed", async () => {
    const mock = await start();
    await expect(mock.paused({ timeout: 10 })).rejects.toThrow("No run arrived");
    const events = eventsOf(fetch(`${mock.url}/agent`, asking("Hi #pause")));
    await (await mock.paused({ timeout: 30_000 })).resume();
    expect(textOf(await events)).toBe("Café au lait");
  });

  test("close() breaks off an open stream", async () => {
    const mock = await start();
    const events = eventsOf(fetch(`${mock.url}/agent`, asking("Hi #pause"))).catch(() => "broken");
    await mock.paused({ timeout: 30_000 });
    await mock.close();
    expect(await events).toBe("broken");
  });

  test("a saved file is reloaded", async () => {
    const responses = mkdtempSync("responses-");
    writeFileSync(join(responses, "pricing.md"), "Old");
    const { url } = await start({ responses });
    const answer = async () => textOf(await eventsOf(fetch(`${url}/agent`, asking("pricing"))));
    expect(await answer()).toBe("Old");
    writeFileSync(join(responses, "pricing.md"), "Newer");
    let text;
    do text = await answer();
    while (text === "Old");
    expect(text).toBe("Newer");
  });
}

exports.checkServer = ({ startMock, mockMiddleware }) => {
  const open = [];
  afterEach(() => Promise.all(open.splice(0).map((close) => close())));

  async function startServer(options) {
    const mock = await startMock({ scenarios, logLevel: "silent", ...options });
    open.push(mock.close);
    return mock;
  }

  async function startMiddleware(options) {
    const mock = mockMiddleware({ scenarios, logLevel: "silent", ...options });
    const server = createServer((request, response) => mock(request, response, () => response.writeHead(404).end()));
    await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
    open.push(mock.close, () => new Promise((resolve) => server.close(resolve).closeAllConnections()));
    return { ...mock, url: `http://127.0.0.1:${server.address().port}` };
  }

  describe("mockMiddleware", () => checkRuns(startMiddleware));

  describe("startMock", () => {
    checkRuns(startServer);

    test.each([
      ["/", 200],
      ["/health", 200],
      ["/tools", 200],
      ["/ui/showSimpleHtml", 200],
      ["/__mock/runs", 200],
      ["/__mock/console/overview", 200],
      ["/agent", 405],
      ["/__mock/runs/nothing/resume", 405],
      ["/nothing", 404],
      ["/ui/nothing", 404],
      ["/__mock/nothing", 404],
      ["/__mock/runs/nothing", 404],
      ["/__mock/console/nothing", 404],
    ])("GET %s gives %i", async (path, status) => {
      expect((await fetch((await startServer()).url + path)).status).toBe(status);
    });

    test("/mcp serves a session", async () => {
      const { url } = await startServer();
      const call = (method, params, session) =>
        fetch(`${url}/mcp`, {
          method: "POST",
          headers: { accept: "application/json, text/event-stream", "content-type": "application/json", ...session },
          body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params }),
        });
      const clientInfo = { name: "test", version: "1" };
      const first = await call("initialize", { protocolVersion: "2025-06-18", capabilities: {}, clientInfo });
      expect(await first.text()).toContain("serverInfo");
      const session = { "mcp-session-id": first.headers.get("mcp-session-id") };
      expect(await (await call("tools/list", {}, session)).text()).toContain("showSimpleHtml");
    });
  });
};

exports.checkBrowserEntry = ({ createMock }, runner) => {
  describe("createMock", () => {
    afterEach(() => runner.useRealTimers());

    test("it serves a run, a fixture and a refusal", async () => {
      const mock = createMock({ scenarios, speed: "instant" });
      expect(textOf(await eventsOf(mock.fetch("/agent", asking("Hi"))))).toBe("Café au lait");
      expect(await (await mock.fetch("/agent", asking("#showInteractiveForm"))).text()).toContain("mcp-ui-resource");
      expect((await mock.fetch("/agent", { ...asking(""), body: "{" })).status).toBe(400);
      expect(mock.runs().map(({ status }) => status)).toEqual(["finished", "finished"]);
    });

    test("it follows the page's clock, from zero", async () => {
      runner.useFakeTimers({ now: 0 });
      const steps = [{ custom: "early", value: 1 }, { wait: "1h" }, { text: "Late" }];
      const mock = createMock({ scenarios: { default: { delay: 0, steps } } });
      const response = await mock.fetch("/agent", asking("Hi #instant"));
      await runner.advanceTimersByTimeAsync(3_599_000);
      expect(mock.runs()[0].status).toBe("streaming");
      await runner.advanceTimersByTimeAsync(1000);
      const events = await eventsOf(response);
      expect([events[0].timestamp, textOf(events), events.at(-1).timestamp]).toEqual([0, "Late", 3_600_000]);
    });

    test("an error of its own is logged with its stack", async () => {
      const error = new Error("a bug");
      const logged = runner.spyOn(console, "error").mockImplementation(() => {});
      const mock = createMock({ scenarios, speed: "instant" });
      const reply = eventsOf(mock.fetch("/agent", asking("Hi #pause")));
      const run = await mock.paused({ timeout: 30_000 });
      runner.spyOn(TextEncoder.prototype, "encode").mockImplementation(() => {
        throw error;
      });
      await run.resume();
      await expect(reply).rejects.toThrow();
      expect(logged.mock.calls.flat()).toContain(error);
      runner.restoreAllMocks();
    });
  });
};
