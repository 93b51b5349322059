import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { createRecorder } from "../../src/features/record/recorder.js";
import { createUpstream } from "../../src/features/upstream/upstream.js";
import { loadMock } from "../../src/node/load-mock.js";
import { serveMock } from "../../src/server/app.js";
import { folderOf } from "../support/files.js";

/** What `agui-mock record` puts together, in this process. */
export async function recorderFor(upstream) {
  const out = folderOf();
  const logged = [];
  const log = (level, message, fields) => logged.push(JSON.stringify([level, message, fields]));
  const record = createRecorder({ out, scenarios: () => mock.store.scenarios, log });
  const settings = { responses: [out], speed: Number.POSITIVE_INFINITY, seed: undefined, faults: [], log };
  const mock = loadMock({ ...settings, upstream: createUpstream({ url: new URL(upstream), record }) });
  mock.store.watch();
  const server = await serveMock(mock, { port: 0, host: "127.0.0.1", allowed: { origins: [], hosts: [] } });
  onTestFinished(async () => {
    await mock.close();
    await server.close();
  });
  const files = () => Object.fromEntries(readdirSync(out).map((name) => [name, readFileSync(join(out, name), "utf8")]));
  return { url: server.url, out, logged, files, runs: () => mock.engine.parts.journal.list() };
}

/** What the console's Download gives for a run, which is the latest unless another is named. */
export async function download(mock, { id } = mock.runs().at(-1), what = "recording") {
  const response = await fetch(`${mock.url}/__mock/console/runs/${id}/${what}`);
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  const [howTo, ...notes] = JSON.parse(decodeURIComponent(response.headers.get("x-mock-notes")));
  return { text, howTo, notes, name: /filename="?([^";]*)/.exec(response.headers.get("content-disposition"))[1] };
}

export const linesOf = (text) =>
  text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
