import { expect, onTestFinished, test } from "vitest";
import { startServer } from "../../src/library/start.js";
import { redirectToMock } from "../../src/node/redirect.js";
import { runInput } from "../../test/support/mock.js";
import { sharedChromium } from "../support/page.js";

const openPage = sharedChromium();

const CLIENTS = {
  async fetch({ method, url, body }) {
    const response = await globalThis.fetch(url, { method, body, headers: { authorization: "Bearer mine" } });
    return `${response.status} ${await response.text()}`;
  },
  XMLHttpRequest: ({ method, url, body }) =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open(method, url);
      request.setRequestHeader("authorization", "Bearer mine");
      request.onloadend = () => resolve(`${request.status} ${request.responseText}`);
      request.send(body);
    }),
};

async function redirected() {
  const { mock, router } = await startServer({
    speed: "instant",
    responses: [],
    logLevel: "silent",
    showHeaders: ["authorization"],
    paths: ["/teams/:team/chat"],
    routes: { "GET /api/me": { text: "{{headers.authorization}}" } },
  });
  onTestFinished(() => mock.close());
  const page = await openPage();
  await redirectToMock(page, mock.url, router);
  await page.reload();
  return { mock, page };
}

test.each(Object.keys(CLIENTS))(
  "%s reaches the mock for all that it serves, and the app for the rest",
  async (name) => {
    const { mock, page } = await redirected();
    const send = (method, url, body?) =>
      page.evaluate(CLIENTS[name], { method, url, body: body && JSON.stringify(body) });
    expect(await send("GET", "https://api.invalid/api/me")).toBe("200 Bearer mine");
    expect(await send("POST", "https://api.invalid/chat", runInput("Hi"))).toContain("RUN_FINISHED");
    expect(await send("POST", "/teams/red/chat", { messages: [] })).toContain("RUN_FINISHED");
    expect(await send("GET", "/")).toContain("A frontend");
    expect(await send("POST", "/inbox", { messages: [] })).toContain("Cannot POST /inbox");
    mock.use({ routes: { "PUT /inbox": { json: "{{body}}" } } });
    expect(await send("PUT", "/inbox", { a: 1 })).toBe('200 {"a":1}');
  },
);

test("an XMLHttpRequest that is aborted at once ends as aborted", async () => {
  const { page } = await redirected();
  const abortAtOnce = () =>
    new Promise((resolve) => {
      const request = new XMLHttpRequest();
      request.open("GET", "/api/me");
      request.onabort = request.onload = ({ type }) => resolve(type);
      request.send();
      request.abort();
    });
  expect(await page.evaluate(abortAtOnce)).toBe("abort");
});
