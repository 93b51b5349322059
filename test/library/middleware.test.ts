import express from "express";
import { createServer } from "vite";
import { expect, onTestFinished, test } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { folderOf } from "../support/files.js";
import { listening } from "../support/listening.js";
import { ANSWER, eventsOf, post, runInput, textOf } from "../support/mock.js";

function middleware() {
  const scenarios = { default: "You said {{prompt}}" };
  const mock = mockMiddleware({ paths: ["/api/chat"], speed: "instant", responses: [], logLevel: "silent", scenarios });
  onTestFinished(() => mock.close());
  return mock;
}

test.each([
  ["no body parser", []],
  ["express.json", [express.json()]],
  ["express.text", [express.text({ type: "*/*" })]],
  ["express.raw", [express.raw({ type: "*/*" })]],
  ["express.urlencoded", [express.urlencoded()]],
])("it answers its routes and paths behind %s", async (_, parsers) => {
  const { url } = await listening(express().use(...parsers, middleware()));
  for (const path of ["/api/chat", "/api/chat/?x=1", "/agent", ANSWER]) {
    expect(textOf(await eventsOf(post(url + path, { q: "é", ...runInput("é") }))), path).toBe("You said é");
  }
  expect((await post(`${url}/api/chat`, { messages: 5 })).status).toBe(400);
});

test("it passes on other requests with their bodies unread", async () => {
  const mock = middleware();
  const { url } = await listening(
    express().use(mock, express.json(), (request, response) => response.json(request.body ?? "mine")),
  );
  expect(await (await post(`${url}/api/save`, runInput("Hi"))).json()).toEqual(runInput("Hi"));
  for (const path of ["/api/chat", "/health", "/__mock/runs"])
    expect(await (await fetch(url + path)).json()).toBe("mine");
  expect(mock.runs()).toEqual([]);
});

test("it streams inside Vite's dev server, which still serves the page", async () => {
  const mock = middleware();
  const vite = await createServer({
    root: folderOf({ "index.html": "<h1>My app</h1>" }),
    configFile: false,
    logLevel: "silent",
    server: { host: "127.0.0.1", port: 0 },
    plugins: [{ name: "mock", configureServer: (server) => void server.middlewares.use(mock) }],
  });
  onTestFinished(() => vite.close());
  const [url] = (await vite.listen()).resolvedUrls.local;
  const response = await post(`${url}api/chat`, runInput("Hi #pause"));
  await (await mock.paused()).resume();
  expect(textOf(await eventsOf(response))).toBe("You said Hi");
  expect(await (await fetch(url)).text()).toContain("My app");
});
