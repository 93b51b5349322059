import { expect, test } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { listFaults } from "../../src/core/faults/index.js";
import { clientFor, converse } from "../../test/support/client.js";
import { ANSWER, eventsOf, mockFor, runInput, textOf } from "../../test/support/mock.js";
import { sharedChromium } from "../support/page.js";

const openPage = sharedChromium();
const asking = (prompt, more?) => ({ method: "POST", body: JSON.stringify(runInput(prompt)), ...more });

/** What a reader gets, up to an error. It also runs in the page. */
async function readAll(send, [path, body]) {
  const response = await send(path, { method: "POST", body: JSON.stringify(body) });
  const reply = { status: response.status, type: response.headers.get("content-type"), text: "", broke: false };
  try {
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) reply.text += text;
  } catch {
    reply.broke = true;
  }
  return reply;
}

async function expectSameBytes(requestsFor) {
  const options = { seed: 7, speed: 50 };
  const { url } = await mockFor(options);
  const requests = requestsFor(await (await fetch(`${url}/__mock/scenarios`)).json());
  const page = await openPage();
  // As text, because the test runner rewrites import().
  const inPage = await page.evaluate(`import("/browser.js").then(({ createMock }) => {
    const { fetch } = createMock(${JSON.stringify(options)});
    return Promise.all(${JSON.stringify(requests)}.map((request) => (${readAll})(fetch, request)));
  })`);
  const served = await Promise.all(requests.map((one) => readAll((path, init) => fetch(url + path, init), one)));
  for (const [index, reply] of served.entries()) expect(inPage[index], JSON.stringify(requests[index])).toEqual(reply);
  expect(served.length).toBeGreaterThan(30);
}

test("for a seed, Chromium and the server give the same bytes for every bundled scenario", () =>
  expectSameBytes((scenarios) =>
    scenarios.flatMap(({ name, example }) => [
      ["/agent", runInput(example)],
      [ANSWER, { q: `#${name}` }],
    ]),
  ));

test("and for every fault that does not hold or refuse the reply", () =>
  expectSameBytes(() =>
    listFaults()
      .filter(({ name }) => name !== "pause" && name !== "no-cors")
      .map(({ example }) => ["/agent", runInput(`weather ${example.replace("=5s", "=20ms")}`)]),
  ));

test("fixtures load only when one is used", async () => {
  const page = await openPage();
  const loaded = [];
  page.on("request", (request) => loaded.push(new URL(request.url()).pathname));
  const send = (prompt) =>
    page.evaluate(`import("/browser.js").then(({ createMock }) =>
      createMock({ speed: "instant" }).fetch("/agent", ${JSON.stringify(asking(prompt))})).then((it) => it.text())`);
  await send("Hello");
  expect(loaded).toEqual(["/browser.js"]);
  expect(await send("Show me a chart")).toContain("mcp-ui-resource");
  expect(loaded).toEqual(["/browser.js", "/browser-fixtures.js"]);
});

test("it is the real client's fetch, through an interrupt", async () => {
  const mock = createMock({ speed: "instant" });
  const runs = await converse(clientFor("/agent", "#approval", { fetch: mock.fetch }));
  expect(textOf(runs[1].events)).toContain("Approved.");
  expect(mock.runs().map(({ status }) => status)).toEqual(["finished", "finished"]);
});

test("a signal aborts a run, before its head or after it", async () => {
  const mock = createMock({ speed: "instant" });
  for (const prompt of ["#wait=1h", "#pause"]) {
    const leave = new AbortController();
    const reply = mock.fetch("/agent", asking(prompt, { signal: leave.signal })).then((response) => response.text());
    await expect.poll(() => mock.runs().at(-1)?.status).toMatch(/streaming|paused/);
    leave.abort();
    await expect(reply).rejects.toMatchObject({ name: "AbortError" });
    await expect.poll(() => mock.runs().at(-1).status).toBe("aborted");
  }
});

test("cancelling the stream aborts a run", async () => {
  const mock = createMock({ speed: "instant" });
  const response = await mock.fetch(new Request("https://api.example.com/chat", asking("#pause")));
  await mock.paused();
  await response.body.cancel();
  await expect.poll(() => mock.runs()[0].status).toBe("aborted");
});

test("#no-cors rejects as a browser would, and a bad request is refused", async () => {
  const { fetch } = createMock();
  await expect(fetch("/agent", asking("#no-cors"))).rejects.toThrow(TypeError);
  expect((await fetch("/agent", { method: "POST", body: "{" })).status).toBe(400);
  expect((await fetch("/agent")).status).toBe(405);
  expect(() => createMock({ responses: "folder" })).toThrow('unknown field "responses"');
});

test("a folder gets in as import.meta.glob gives it", async () => {
  const scenarios = import.meta.glob("../../starters/**/*", { query: "?raw", import: "default", eager: true });
  const { fetch } = createMock({ scenarios, speed: "instant" });
  expect(textOf(await eventsOf(fetch("/agent", asking("pricing"))))).toContain("two plans");
});
