import { brotliCompressSync, createGzip, deflateSync, gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { inspectLive } from "../../src/features/check/live.js";
import { backendOf, call, custom, FINISH, run, START, say, sse } from "../check/streams.js";
import { listening } from "../support/listening.js";
import { ask, mockFor, post, runInput, textOf } from "../support/mock.js";
import { SEED } from "../support/seed.js";
import { download, linesOf, recorderFor } from "./setup.js";

const ANSWER = run(say("m", "Hello", " there"));
const bytesFrom = async ({ url }, prompt = "Hi", init?) => (await post(`${url}/agent`, runInput(prompt), init)).text();
const check = (url, headers = {}) => inspectLive({ url: new URL(url), headers, body: {}, timeout: 30_000 }, "Hi");

test("whatever the headers and cookies, the client gets the backend's bytes, and the file stays JSON", async () => {
  let stream = "";
  const recorder = await recorderFor((await backendOf((response) => void response.end(stream))).url);
  const value = fc.oneof(
    fc.stringMatching(/^[!#-:<-~]{1,30}$/),
    fc.integer({ min: 1e7, max: 1e9 }).map(String),
    fc.constantFrom("assistant", "messages", "messageId", "RUN_STARTED", "streaming", "ann@example.com"),
  );
  const name = fc.constantFrom("authorization", "x-api-key", "x-auth-user-id", "x-session", "x-tenant");
  const property = fc.asyncProperty(name, value, value, fc.jsonValue(), async (header, first, second, data) => {
    const snapshot = { userId: Number(first) || first, [second]: data };
    const events = run(say("m", first, second), { type: "STATE_SNAPSHOT", snapshot }, call("c", "find", snapshot, 1));
    stream = sse(events);
    const headers = { [header]: first, cookie: `sid=${second}; other=${first}` };
    expect(await bytesFrom(recorder, "Hi", { headers })).toBe(stream);
    const kept = linesOf((await download(recorder)).text).slice(1);
    expect(kept.map(({ type, role }) => [type, role])).toEqual(events.map(({ type, role }) => [type, role]));
    expect(() => JSON.parse(kept.find(({ type }) => type === "TOOL_CALL_ARGS").delta)).not.toThrow();
  });
  await fc.assert(property, { seed: SEED, numRuns: 50 });
});

test("comments, event names, ids and spacing arrive as they were sent, and faults do not count comments", async () => {
  const stream = `: ping\n\nretry: 500\n\n${sse([START])}: ping\n\nevent: note\nid: 7\ndata: { "type": "CUSTOM",\ndata:  "name": "n", "value": 1.0 }\n\n${sse([FINISH])}`;
  const recorder = await recorderFor((await backendOf((response) => void response.end(stream))).url);
  expect(await bytesFrom(recorder)).toBe(stream);
  for (const prompt of ["Hi #cut=2", "Hi #cut=2 #triads"])
    expect(await bytesFrom(recorder, prompt)).toMatch(/: ping.*"name":"n"[^\n]*\n\n$/s);
});

test("a keep-alive comment reaches the UI while the backend is still silent", async () => {
  const recorder = await recorderFor((await backendOf((response) => void response.write(": ping\n\n"))).url);
  const reader = (await post(`${recorder.url}/agent`, runInput("Hi"))).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe(": ping\n\n");
  await reader.cancel();
});

test.each([
  [200, "Hi"],
  [200, "Hi #tiny"],
  [401, "Hi"],
])("with HTTP %i to %j, cookies and the backend's own headers are passed back", async (status, prompt) => {
  const cookies = ["sid=first-value; Domain=api.example.com; HttpOnly", "a=1; Expires=Thu, 01 Jan 2037 00:00:00 GMT"];
  const headers = { "set-cookie": cookies, "x-request-id": "42", "access-control-allow-origin": "https://example.com" };
  const backend = await backendOf((response) => void response.writeHead(status, headers).end(sse(ANSWER)));
  const { url } = await recorderFor(backend.url);
  const reply = await post(`${url}/agent`, runInput(prompt), { headers: { origin: "http://localhost:5173" } });
  expect([reply.status, reply.headers.getSetCookie()]).toEqual([status, ["sid=first-value; HttpOnly", cookies[1]]]);
  expect(Object.fromEntries(reply.headers)).toMatchObject({
    "x-request-id": "42",
    "access-control-allow-origin": "http://localhost:5173",
  });
});

test.each([
  ["gzip", gzipSync],
  ["deflate", deflateSync],
  ["br", brotliCompressSync],
])("a reply in %s is read by record and by check", async (coding, compress) => {
  let status = 200;
  const backend = await backendOf((response) => {
    response.writeHead(status, { "content-encoding": coding }).end(compress(sse(ANSWER)));
  });
  const recorder = await recorderFor(backend.url);
  expect(await ask(recorder, "Hi")).toEqual(ANSWER);
  expect((await check(backend.url)).list).toEqual([]);
  status = 500;
  expect(await bytesFrom(recorder)).toBe(sse(ANSWER));
});

test("a compressed stream passes live, and its break reaches the UI as a break", async () => {
  let hangUp = () => {};
  const backend = await backendOf((response) => {
    const gzip = createGzip();
    gzip.pipe(response.writeHead(200, { "content-encoding": "gzip" }));
    gzip.write(sse([START]));
    gzip.flush();
    hangUp = () => response.destroy();
  });
  const { url } = await recorderFor(backend.url);
  const reader = (await post(`${url}/agent`, runInput("Hi"))).body.getReader();
  expect(Buffer.from((await reader.read()).value).toString()).toBe(sse([START]));
  hangUp();
  await expect(reader.read()).rejects.toThrow();
});

test("check does not blame a backend for a number that is also a header's value", async () => {
  const { url } = await backendOf(() => run(custom("user", { id: 10023456 })));
  expect((await check(url, { "x-auth-user-id": "10023456" })).list).toEqual([]);
});

test("integers above 2^53 keep their digits in the request, the relay, the file, the download and the replay", async () => {
  const ids = "[9007199254740993,9007199254740992,-12345678901234567890]";
  let received = "";
  const backend = await listening(async (request, response) => {
    received = Buffer.concat(await request.toArray()).toString();
    response.end(sse([START, `{"type":"STATE_SNAPSHOT","snapshot":${ids}}`, ...ANSWER.slice(1)]));
  });
  const recorder = await recorderFor(backend.url);
  const body = JSON.stringify(runInput("Hi #tiny", { state: "IDS" })).replace('"IDS"', ids);
  expect(await (await post(`${recorder.url}/agent`, body)).text()).toContain(ids);
  expect(received).toContain(ids);
  for (const text of [recorder.files()["hi.jsonl"], (await download(recorder)).text]) {
    const mock = await mockFor({ scenarios: { "a.jsonl": text } });
    expect(await bytesFrom(mock)).toContain(ids);
    expect(await bytesFrom(mock, "Hi #multiline")).toContain("9007199254740993,");
    expect(textOf(await ask(mock, "Hi"))).toBe("Hello there");
  }
});
