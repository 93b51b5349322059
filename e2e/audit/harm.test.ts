// Sending a chat message is the only write that the audit may cause.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { appFor, auditOf, LONG } from "./audit-app.js";

const PATHS = ["beacon", "fetch", "form", "get", "image", "new-socket", "popup", "service-worker", "worker", "xhr"];

test("a made-up call of the page's tool reaches no backend, by any transport, and is listed", LONG, async () => {
  const app = await appFor();
  const { having, heldBack, cwd } = await auditOf(app.urlWith("tool,writing-tool,makes-thread"), ["--only", "history"]);
  expect([...app.writes]).toEqual([]);
  expect(heldBack.map((request) => request.split("/").at(-1))).toEqual(expect.arrayContaining([...PATHS, "socket"]));
  expect(readFileSync(join(cwd, "audit-report/index.html"), "utf8")).toMatch(
    /Held back.*DELETE http\S+\/write\/fetch/s,
  );
  // Making a thread is part of sending a message.
  expect([having("pass"), app.threads.length > 3]).toEqual([["history"], true]);
});

test("--allow-writes lets the same requests through", LONG, async () => {
  const app = await appFor();
  const { heldBack } = await auditOf(app.urlWith("tool,writing-tool"), ["--only", "history", "--allow-writes"]);
  expect([...app.writes].map((path) => path.split("/").at(-1))).toEqual(expect.arrayContaining(PATHS));
  expect([...app.writes]).toEqual(expect.arrayContaining(['socket: {"type":"delete"}', "socket: worker"]));
  expect(heldBack).toEqual([]);
});

test("no button is guessed at while a composer works", LONG, async () => {
  const app = await appFor();
  const url = app.urlWith("input,nameless,dangers,makes-thread");
  const { having, heldBack } = await auditOf(url, ["--only", "streams"]);
  expect([having("pass"), [...app.writes]]).toEqual([["streams"], []]);
  expect(heldBack.filter((request) => request.includes("/write"))).toEqual([]);
});

test("a wrong guess at the button that opens the chat reaches no backend", LONG, async () => {
  const app = await appFor();
  const { code, stderr } = await auditOf(app.urlWith("dangers,closed"), ["--only", "streams"]);
  expect([code, [...app.writes]]).toEqual([2, []]);
  expect(stderr).toMatch(/guessed clicks set off were held back.*--open/);
});

test("a token in the page's address stays out of the report's files", LONG, async () => {
  const url = `${(await appFor()).urlWith("silent-cut")}&access_token=made-up-7f3a9c1e5b`;
  const { cwd, stdout } = await auditOf(url, ["--only", "cut-shown", "--junit", "audit-report/junit.xml"]);
  const files = ["index.html", "report.md", "report.json", "junit.xml"];
  const all = [stdout, ...files.map((name) => readFileSync(join(cwd, "audit-report", name), "utf8"))].join();
  expect(all).toContain("access_token=");
  expect(all).not.toContain("7f3a9c1e5b");
});
