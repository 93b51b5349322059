import { gzipSync } from "node:zlib";
import express from "express";
import { expect, test } from "vitest";
import { run, say, sse } from "../check/streams.js";
import { download, recorderFor } from "../record/setup.js";
import { serving } from "../support/cli.js";
import { listening } from "../support/listening.js";
import { ANSWER, ask, eventsOf, FOLLOW_UP, mockFor, post, runInput, textOf } from "../support/mock.js";

/** A backend with a few routes of each kind. `seen` has what has reached it. */
async function realBackend() {
  const seen = [];
  const app = express()
    .use(express.raw({ type: () => true, limit: "50mb" }), (request, _, next) => {
      const { method, url, headers, body } = request;
      seen.push({
        method,
        url,
        cookie: headers.cookie,
        body: body && (body.length < 1000 ? String(body) : body.length),
      });
      next();
    })
    .get("/api/me", (_, response) =>
      response.cookie("a", "1").cookie("b", "2").set("content-encoding", "gzip").send(gzipSync("Kim")),
    )
    .get("/login", (_, response) => response.redirect("/api/me?from=login"))
    .get("/ticks", (_, response) => void response.type("text/event-stream").write("data: 1\n\n"))
    .all("/api/drafts", (_, response) => response.status(201).end())
    .post("/{*any}", (_, response) => response.type("text/event-stream").send(sse(run(say("m", "Real.")))));
  return { ...(await listening(app)), seen };
}

const billing = { when: { if: { agent: "billing" } }, steps: [{ text: "Mocked." }] };

test("the user's own scenarios, stubs and names are mocked, and every other run is the backend's", async () => {
  const backend = await realBackend();
  const mock = await mockFor({
    upstream: backend.url,
    scenarios: { billing, fees: "Mocked." },
    routes: { "GET /api/plan": { text: "Free" } },
  });
  const said = async (q, agent = "help") =>
    textOf(await eventsOf(post(`${mock.url}/orgs/o/agents/${agent}/answer`, { q })));
  expect([await said("fees"), await said("error in the weather", "billing"), await said("#follow-up")]).not.toContain(
    "Real.",
  );
  expect(await (await fetch(`${mock.url}/api/plan`)).text()).toBe("Free");
  expect(backend.seen).toEqual([]);
  expect([await said("An error"), textOf(await ask(mock, "weather"))]).toEqual(["Real.", "Real."]);
  expect((await ask(mock, "Hi #fail")).at(-1).code).toBe("MOCK_FAULT");
  expect(mock.runs().at(-1).scenario).toBe("upstream");
});

test("a conversation that the mock began stays with the mock", async () => {
  const backend = await realBackend();
  const mock = await mockFor({ upstream: backend.url, scenarios: { fees: "Mocked." } });
  const [{ threadId }] = await eventsOf(post(mock.url + ANSWER, { q: "fees" }));
  await eventsOf(post(mock.url + FOLLOW_UP, { q: "And?", conversationId: threadId }));
  expect([mock.runs()[1].scenario, backend.seen]).toEqual(["follow-up", []]);
});

test.each([
  ["serve", (upstream) => mockFor({ upstream })],
  ["record", recorderFor],
])("through %s, other routes pass unchanged", async (_, start) => {
  const backend = await realBackend();
  const { url } = await start(`${backend.url}/agent`);
  const me = await fetch(`${url}/api/me?x=%20`, { headers: { cookie: "sid=7", origin: "http://localhost:5173" } });
  expect([await me.text(), me.headers.getSetCookie().length, me.headers.get("content-encoding")]).toEqual([
    "Kim",
    2,
    "gzip",
  ]);
  expect(me.headers.get("access-control-allow-origin")).toBe("http://localhost:5173");
  expect((await fetch(`${url}/login`, { redirect: "manual" })).headers.get("location")).toBe("/api/me?from=login");
  const ticks = (await fetch(`${url}/ticks`)).body.getReader();
  expect(Buffer.from((await ticks.read()).value).toString()).toBe("data: 1\n\n");
  await ticks.cancel();
  await post(`${url}/api/drafts`, '{"messages": [] }');
  await fetch(`${url}/api/drafts`, { method: "PUT", body: Buffer.alloc(34_000_000) });
  expect(backend.seen).toMatchObject([
    { url: "/api/me?x=%20", cookie: "sid=7" },
    { url: "/login" },
    { url: "/ticks" },
    { method: "POST", body: '{"messages": [] }' },
    { method: "PUT", body: 34_000_000 },
  ]);
});

test("an untrusted page never reaches the upstream", async () => {
  const backend = await realBackend();
  const { url } = await mockFor({ upstream: backend.url });
  const headers = { origin: "https://other.test" };
  const asImage = { "sec-fetch-site": "cross-site", referer: "https://other.test/" };
  const replies = [
    post(`${url}/agent`, runInput("Hi"), { headers }),
    fetch(`${url}/api/me`, { headers }),
    fetch(`${url}/api/me`, { headers: asImage }),
  ];
  expect([(await Promise.all(replies)).map(({ status }) => status), backend.seen]).toEqual([[403, 403, 403], []]);
});

test("the log says who answered, and an upstream that is down gives a 502 that names it", async () => {
  const backend = await realBackend();
  const mock = await serving(["--port", "0", "--speed", "instant", "--upstream", backend.url]);
  await (await fetch(`${mock.url}/api/me`)).text();
  await expect.poll(() => mock.output.stdout).toContain('GET "/api/me" → upstream: 200');
  await backend.stop();
  for (const reply of [await fetch(`${mock.url}/api/me`), await post(`${mock.url}/agent`, runInput("Hi"))])
    expect([reply.status, await reply.text()]).toEqual([502, expect.stringContaining(backend.url)]);
  expect(textOf(await ask(mock, "#follow-up"))).toContain("mock follow-up");
});

test("text arrives at a recorded backend as it was typed", async () => {
  const backend = await realBackend();
  const recorder = await recorderFor(backend.url);
  const prompts = [
    "Hello",
    "Move it to #done please",
    "```\n#cancel { color: red }\n```",
    "Say hi in #hello",
    "Is it #done?",
  ];
  for (const prompt of [...prompts, "#instant At the edges #tiny"]) await ask(recorder, prompt);
  expect(backend.seen.map(({ body }) => JSON.parse(body).messages[0].content)).toEqual([...prompts, "At the edges"]);
});

test("an untrusted page gets canned answers, and neither hears of a recording nor plays it", async () => {
  const source = await mockFor({ scenarios: { default: "The payroll is 9." } });
  await ask(source, "Our payroll");
  const options = { scenarios: { "payroll.jsonl": (await download(source)).text, fees: "Free." } };
  const [mock, trusting] = [
    await mockFor(options),
    await mockFor({ ...options, allowOrigins: ["https://other.test"] }),
  ];
  const from = (origin) => ({ headers: { origin } });
  const stranger = from("https://other.test");
  for (const prompt of ["Our payroll", "#payroll"])
    await expect(ask(mock, prompt, stranger)).rejects.toThrow(/403.*--allow-origin/);
  await expect(eventsOf(post(`${mock.url}/agent?scenario=payrol`, runInput("Hi"), stranger))).rejects.not.toThrow(
    "payroll",
  );
  expect(textOf(await ask(mock, "#help", stranger))).not.toContain("payroll");
  expect(textOf(await ask(mock, "fees", stranger))).toBe("Free.");
  expect(textOf(await ask(mock, "Our payroll", from("http://localhost:6006")))).toBe("The payroll is 9.");
  expect(textOf(await ask(trusting, "Our payroll", stranger))).toBe("The payroll is 9.");
});
