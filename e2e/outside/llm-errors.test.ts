import { expect, test } from "vitest";
import { clientFor, runClient } from "../../test/support/client.js";
import { ask, post, runInput, textOf } from "../../test/support/mock.js";
import { aimock, chunk, KEY, llmEnv, scriptedModel, start, stopped } from "./setup.js";

const HALF = chunk({ content: "Half" });
const leaveOpen = (response) => response.write(HALF);

test("aimock's 401, 429 and cut stream each end the run with a RUN_ERROR that says which", async () => {
  const model = await aimock();
  model.onMessage("Hello", { content: "A greeting that is cut." }, { truncateAfterChunks: 3, latency: 20 });
  const [mock, wrongKey] = await Promise.all(
    [{}, { LLM_API_KEY: "wrong" }].map((more) => start({ env: llmEnv(model.url, more) })),
  );
  const last = async (target) => (await ask(target, "Hello")).at(-1);
  expect(await last(wrongKey)).toMatchObject({
    code: "LLM_UNAUTHORIZED",
    message: expect.stringMatching(/401.*LLM_API_KEY/),
  });
  model.nextRequestError(429, { message: "Slow down." });
  expect(await last(mock)).toMatchObject({
    code: "LLM_RATE_LIMITED",
    message: expect.stringMatching(/429.*Slow down/),
  });
  expect(await last(mock)).toMatchObject({ type: "RUN_ERROR", code: "LLM_BROKEN_STREAM" });
});

test("every other failure is named, the client accepts the stream, and the key is never shown", async () => {
  const json = { "content-type": "application/json" };
  const cases = [
    [
      (response) => response.writeHead(401, json).end(`{"error": {"message": "Bad key ${KEY}"}}`),
      "LLM_UNAUTHORIZED",
      "Bad key [hidden]",
    ],
    [(response) => response.writeHead(429, { "retry-after": "7" }).end(), "LLM_RATE_LIMITED", "in 7 s"],
    [(response) => response.writeHead(502).end(`<h1>${KEY}</h1>`), "LLM_HTTP_ERROR", "HTTP 502"],
    [(response) => response.writeHead(307, { location: "/elsewhere" }).end(), "LLM_HTTP_ERROR", "HTTP 307"],
    [(response) => response.writeHead(200, json).end("{}"), "LLM_BROKEN_STREAM", "not an event stream"],
    [(response) => response.write(HALF, () => response.destroy()), "LLM_BROKEN_STREAM", "connection was lost"],
    [HALF, "LLM_BROKEN_STREAM", "ended before the answer did"],
    [`${HALF}data: {"choices": ${KEY}\n\n`, "LLM_BROKEN_STREAM", "not the JSON"],
    [`${HALF}data: {"error": {"message": "Overloaded"}}\n\n`, "LLM_BROKEN_STREAM", "Overloaded"],
    [() => {}, "LLM_TIMEOUT", "nothing for 2000 ms"],
    [leaveOpen, "LLM_TIMEOUT", "nothing for 2000 ms"],
  ];
  const model = await scriptedModel(...cases.map(([reply]) => reply));
  const mock = await start({ env: llmEnv(model.url, { LLM_TIMEOUT: "2s", LOG_LEVEL: "debug", LOG_PRETTY: "false" }) });
  for (const [, code, words] of cases) {
    const { events, error } = await runClient(clientFor(`${mock.url}/agent`, "Hello"));
    expect([error, events.at(-1)]).toMatchObject([
      undefined,
      { type: "RUN_ERROR", code, message: expect.stringContaining(words) },
    ]);
  }
  await expect.poll(() => model.closed).toBe(cases.length);
  await expect.poll(() => mock.output.stderr).toContain("Bad key [hidden]");
  expect(await mock.traces()).not.toContain(KEY);
});

test("an endpoint that cannot be reached is named, without the rest of its URL", async () => {
  const { url } = await stopped();
  const events = await ask(await start({ env: llmEnv(`${url}/v1?key=hush`) }), "Hello");
  expect(events.at(-1)).toMatchObject({ code: "LLM_UNREACHABLE", message: expect.stringContaining(`${url} cannot`) });
  expect(JSON.stringify(events)).not.toContain("hush");
});

test.each([
  ["before the model answers", () => {}, ""],
  ["in the middle of its answer", leaveOpen, "Half"],
])("when the UI leaves %s, the request to the model is aborted", async (_, reply, text) => {
  const model = await scriptedModel(reply);
  const mock = await start({ env: llmEnv(model.url) });
  const leaving = new AbortController();
  await post(`${mock.url}/agent`, runInput("Hello"), { signal: leaving.signal });
  await expect.poll(async () => [model.bodies.length, textOf((await mock.runs())[0].events)]).toEqual([1, text]);
  expect(model.closed).toBe(0);
  leaving.abort();
  await expect.poll(() => model.closed).toBe(1);
  await expect.poll(mock.runs).toMatchObject([{ status: "aborted", warnings: [] }]);
});
