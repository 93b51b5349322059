// Stubs and steering must give the same results on every way in, so each of them runs these tests.
import { expect, test } from "vitest";
import { eventsOf, runInput, textOf } from "../support/mock.js";

const posting = (body, headers = {}) => ({ method: "POST", headers, body: JSON.stringify(body) });

export function testStubsAndSteering(create) {
  const answer = async (fetch, prompt, path = "/agent") =>
    textOf(await eventsOf(fetch(path, posting(runInput(prompt)))));

  test("a stub reads forms, repeated parameters and long numbers as Express would", async () => {
    const { fetch } = await create({
      routes: {
        "POST /login": [{ if: { "body.user": "ana", "body.pin": 12 }, json: "{{body}}" }, { status: "401" }],
        "GET /find": [{ if: { "query.tag": { $contains: "a" } }, json: "{{query.tag}}" }],
        "POST /echo": { json: { id: "{{body.id}}", first: "{{body.list[0]}}" } },
      },
    });
    const form = new FormData();
    for (const [name, value] of [
      ["user", "ana"],
      ["pin", "12"],
      ["cv", new File(["abc"], "cv.txt", { type: "text/plain" })],
    ])
      form.set(name, value);
    const logIn = (body) => fetch("/login", { method: "POST", body });
    expect(await (await logIn(form)).json()).toEqual({
      user: "ana",
      pin: "12",
      cv: { name: "cv.txt", type: "text/plain", size: 3 },
    });
    expect([
      (await logIn(new URLSearchParams("user=ana&pin=12"))).status,
      (await logIn(new URLSearchParams("user=bo"))).status,
    ]).toEqual([200, 401]);
    expect(await (await fetch("/find?tag=a&tag=b")).json()).toEqual(["a", "b"]);
    const echoed = await fetch("/echo", { method: "POST", body: '{"id": 9007199254740993123, "list": ["x"]}' });
    expect(await echoed.text()).toBe('{"id":9007199254740993123,"first":"x"}');
  });

  test("a stub can redirect to a URL that it was given, answer HEAD, set two cookies and stream a quote", async () => {
    const { fetch } = await create({
      routes: {
        "GET /go": {
          status: 302,
          headers: { Location: "{{query.to}}?as={{query.as}}", "Set-Cookie": ["a=1", "b=2"] },
          text: "Moved",
        },
        "GET /feed": {
          headers: { "Content-Type": "text/event-stream" },
          text: 'data: {"q": "{{query.q}}"}\n\ndata: {{query.q}}\n\n',
        },
      },
    });
    const reply = await fetch("/go?to=http://localhost:1/back&as=a%26b", { method: "HEAD", redirect: "manual" });
    expect([reply.headers.get("location"), reply.headers.getSetCookie(), await reply.text()]).toEqual([
      "http://localhost:1/back?as=a%26b",
      ["a=1", "b=2"],
      "",
    ]);
    expect(await (await fetch("/feed?q=%22a%0A%0Ab")).text()).toBe(
      'data: {"q": "\\"a\\n\\nb"}\n\ndata: "a\ndata: \ndata: b\n\n',
    );
  });

  test("a sequence goes on until its last reply, and reset starts it over", async () => {
    const { fetch, mock } = await create({
      routes: { "GET /job": { sequence: [{ status: 202 }, { status: 202 }, { text: "Done" }] } },
    });
    const poll = async () => (await fetch("/job")).status;
    expect([await poll(), await poll(), await poll(), await poll()]).toEqual([202, 202, 200, 200]);
    mock.reset();
    expect(await poll()).toBe(202);
  });

  test("a stub answers with its status, body and the values of the request", async () => {
    const { fetch, mock } = await create({
      routes: {
        "GET /api/threads/:id": { json: { id: "{{params.id}}", page: "{{query.page}}" }, delay: "5ms" },
        "get /api/threads/new": { text: "A new one" },
        "POST /api/feedback": { status: 204 },
        "PUT /api/files/*": { status: 201, json: { size: "{{body.size}}" } },
        "GET /health": { json: { ours: true } },
      },
    });
    expect(await (await fetch("/api/threads/a%20%22b?page=2")).json()).toEqual({ id: 'a "b', page: "2" });
    expect(await (await fetch("/api/threads/new/")).text()).toBe("A new one");
    expect((await fetch("/api/feedback", posting(runInput("Not a run")))).status).toBe(204);
    expect(await (await fetch("/api/files/a/b", { method: "PUT", body: '{"size": 3}' })).json()).toEqual({ size: 3 });
    expect(await (await fetch("/health")).json()).toEqual({ ours: true });
    expect(mock.runs()).toEqual([]);
    expect(mock.requests().slice(1, 4)).toMatchObject([
      { method: "GET", path: "/api/threads/new/", status: 200, request: null },
      { method: "POST", path: "/api/feedback", status: 204, request: runInput("Not a run") },
      { method: "PUT", status: 201, request: { size: 3 } },
    ]);
  });

  test("of a list of replies the first that holds answers, and a run answers when none does", async () => {
    const expired = { if: { "headers.authorization": "Bearer expired" }, status: 401, json: { error: "expired" } };
    const { fetch } = await create({
      routes: { "GET /me": [expired, { json: "you" }], "GET /only": expired, "POST /agent": expired },
      scenarios: { default: "A run" },
    });
    const headers = { authorization: "Bearer expired" };
    expect((await fetch("/me", { headers })).status).toBe(401);
    expect(await (await fetch("/me")).json()).toBe("you");
    expect((await (await fetch("/only")).json()).error.code).toBe("no_stub_reply");
    expect((await fetch("/agent", posting(runInput("Hi"), headers))).status).toBe(401);
    expect(await answer(fetch, "Hi")).toBe("A run");
  });

  test("a request's text stays text in a stub's headers, HTML and JSON, and a credential is not printed", async () => {
    const { fetch } = await create({
      routes: {
        "GET /page": {
          text: "<p>{{query.q}} {{headers.authorization}}</p>",
          headers: { "Content-Type": "text/html", "X-Echo": "{{query.q}}", Link: "</next?q={{query.q}}>" },
        },
        "GET /raw": { text: '{"q": "{{query.q}}"}', headers: { "content-type": "application/json" } },
      },
    });
    const q = '<b>"é&\r\nX-Other: 1';
    const page = await fetch(`/page?${new URLSearchParams({ q })}`, { headers: { authorization: "s3cret" } });
    expect(await page.text()).toBe("<p>&#60;b&#62;&#34;é&#38;\r\nX-Other: 1 {{headers.authorization}}</p>");
    expect([page.headers.get("x-echo"), page.headers.get("x-other")]).toEqual(['<b>"%C3%A9&%0D%0AX-Other: 1', null]);
    expect(page.headers.get("link")).toBe("</next?q=%3Cb%3E%22%C3%A9%26%0D%0AX-Other%3A%201>");
    expect(await (await fetch(`/raw?${new URLSearchParams({ q })}`)).json()).toEqual({ q });
  });

  test("a stub takes the HTTP faults, and passes over the others", async () => {
    const { fetch, mock } = await create({ routes: { "GET /me": { json: 1 } } });
    await fetch("/me?faults=http=429");
    await fetch("/me", { headers: { "x-mock-faults": "slow drop" } });
    for (const _ of [1, 2]) await fetch("/me?faults=flaky=1");
    await fetch("/me?faults=nonsense");
    expect(mock.requests().map(({ status }) => status)).toEqual([429, 200, 503, 200, 400]);
  });

  test("a refused run is among the requests, with its reason", async () => {
    const { fetch, mock } = await create({});
    await fetch("/agent", posting({ messages: 5 }, { authorization: "s3cret" }));
    expect(mock.requests()).toMatchObject([
      {
        status: 400,
        request: { messages: 5 },
        headers: { authorization: "[hidden]" },
        error: { code: "invalid_request", message: expect.stringContaining("messages") },
      },
    ]);
  });

  test("401, then success on Retry, with the refreshed token", async () => {
    const { fetch, mock } = await create({ showHeaders: ["Authorization"] });
    mock.next({ faults: "http=401" });
    for (const token of ["old", "new"])
      await (await fetch("/agent", posting(runInput("Hi"), { authorization: token }))).text();
    await expect
      .poll(() => mock.runs().map(({ headers, ending }) => `${headers.authorization}: ${ending}`))
      .toEqual(["old: HTTP 401", "new: success"]);
  });

  test("use lays scenarios and stubs over the rest, and reset undoes it", async () => {
    const shipping = { when: { keywords: ["my order"] }, steps: [{ text: "Shipped" }] };
    const { fetch, mock } = await create({
      scenarios: { shipping, default: "Usual" },
      routes: { "GET /api/me": { json: "Ada" } },
    });
    const lost = { when: { keywords: ["order"] }, steps: [{ text: "Lost" }] };
    mock.use({ scenarios: { default: "First", lost }, routes: { "GET /api/*": { status: 500 } } });
    mock.use({ scenarios: { default: "Second" } });
    const seen = async () => [
      await answer(fetch, "Hi"),
      await answer(fetch, "my order"),
      (await fetch("/api/me")).status,
    ];
    expect(await seen()).toEqual(["Second", "Lost", 500]);
    await expect.poll(() => mock.runs().every(({ ending }) => ending)).toBe(true);
    mock.next({ scenario: "lost" });
    mock.reset();
    expect([mock.runs(), mock.requests()]).toEqual([[], []]);
    expect(await seen()).toEqual(["Usual", "Shipped", 200]);
  });

  test("paths take :name and *, and a colon inside a part stays a colon", async () => {
    const { fetch } = await create({
      paths: ["/teams/:team/chat", "/v2/*/run", "/v1/bot:stream", "/café"],
      scenarios: { default: "For {{params.team}}" },
    });
    expect(await answer(fetch, "Hi", "/teams/red%20one/chat/")).toBe("For red one");
    for (const path of ["/v2/a/b/run", "/v1/bot:stream", "/café"])
      expect((await fetch(path, posting({}))).status, path).toBe(400);
    for (const path of ["/teams/a/b/chat", "/v1/botany"])
      expect((await fetch(path, posting({}))).status, path).toBe(404);
  });

  test("wrong steering throws where it is written, and changes nothing", async () => {
    const { fetch, mock } = await create({ scenarios: { default: "Usual" } });
    expect(() => mock.next({ scenario: "wether" })).toThrow('Did you mean "weather"');
    expect(() => mock.next({ fault: "drop" })).toThrow('Did you mean "faults"');
    expect(() => mock.use({ scenarios: { default: "New" }, routes: { "/api/me": {} } })).toThrow(
      "must begin with a method",
    );
    expect(await answer(fetch, "Hi")).toBe("Usual");
  });
}
