import fc from "fast-check";
import { expect, test } from "vitest";
import { ANSWER, eventsOf, FOLLOW_UP, mockFor, parseEvents, post, runInput } from "../support/mock.js";
import { SEED } from "../support/seed.js";

const origin = "https://app.example.com";
const nested = (depth) => `{"q":"Hi","x":${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;

test.each([
  ["malformed JSON", ANSWER, '{"q":', 400, "not valid JSON"],
  ["an empty body", ANSWER, "", 400, "empty"],
  ["null", ANSWER, "null", 400, "must be a JSON object, but is null"],
  ["a missing q", ANSWER, "{}", 400, "q is missing"],
  ["a q of the wrong type", ANSWER, '{"q":5}', 400, "q must be a non-empty string, but is 5"],
  ["an empty q", ANSWER, '{"q":""}', 400, "q must be a non-empty string"],
  ["a missing conversationId", FOLLOW_UP, '{"q":"Hi"}', 400, "conversationId is missing"],
  ["a null message", "/agent", '{"messages":[null]}', 400, "messages[0] must be an object, but is null"],
  [
    "millions of bad messages",
    "/agent",
    `{"messages":[{"role":"user"}${",0".repeat(4e6)}]}`,
    400,
    "messages[1] must be",
  ],
  ["missing messages", "/agent", "{}", 400, "messages is missing"],
  ["a body that is too deep", ANSWER, nested(201), 400, "200 levels"],
  ["a body that is far too deep", "/agent", "[".repeat(1e6), 400, "200 levels"],
  ["a body that is too large", ANSWER, `{"q":"${"a".repeat(32 * 2 ** 20)}"}`, 413, "32 MB"],
  ["a wrong path", "/orgs/acme/answer", '{"q":"Hi"}', 404, "/orgs/:orgId/agents/:agentId/answer"],
  ["an unknown scenario", `${ANSWER}?scenario=wether`, '{"q":"Hi"}', 400, '"weather"'],
])("%s is refused in JSON that a browser can read", async (_, path, body, status, message) => {
  const { url } = await mockFor();
  const response = await post(url + path, body, { headers: { origin } });
  expect([response.status, response.headers.get("access-control-allow-origin")]).toEqual([status, origin]);
  expect(await response.json()).toEqual({
    error: { code: expect.any(String), message: expect.stringContaining(message) },
  });
  expect((await fetch(`${url}/health`)).status).toBe(200);
});

test.each([
  ["GET", ANSWER, "POST"],
  ["PUT", "/agent", "POST"],
  ["POST", "/health", "GET"],
  ["POST", "/__mock/runs", "GET, DELETE"],
])("%s %s names the right method", async (method, path, allow) => {
  const response = await fetch((await mockFor()).url + path, { method });
  expect([response.status, response.headers.get("allow")]).toEqual([405, allow]);
  expect((await response.json()).error.message).toContain(method);
});

test.each([
  ["curl's default content type", '{"q":"Hi"}', { "content-type": "application/x-www-form-urlencoded" }],
  ["a byte order mark", '\uFEFF{"q":"Hi"}', {}],
  ["200 levels", nested(200), {}],
  ["brackets inside a string", JSON.stringify({ q: `\\"${"[".repeat(500)}` }), {}],
])("a body with %s is answered", async (_, body, headers) => {
  expect((await eventsOf(post((await mockFor()).url + ANSWER, body, { headers }))).at(-1).type).toBe("RUN_FINISHED");
});

test("a 5 MB body with an inline image is answered", async () => {
  const image = { type: "image", source: { type: "data", mimeType: "image/png", value: "A".repeat(5e6) } };
  const mock = await mockFor();
  await eventsOf(post(`${mock.url}/agent`, runInput([{ type: "text", text: "weather" }, image])));
  expect(mock.runs()).toMatchObject([{ scenario: "weather", status: "finished" }]);
});

test("any JSON body gets a whole stream or a 4xx", async () => {
  const { url } = await mockFor();
  const any = fc.jsonValue({ maxDepth: 2 });
  const mostly = (likely) => fc.oneof({ arbitrary: likely, weight: 5 }, any);
  const partial = (fields) => fc.record(fields, { requiredKeys: [] });
  const prompt = mostly(
    fc.constantFrom(
      "Hi",
      "#snapshot",
      "#shared-state",
      "#sampler",
      "#renamed-message",
      "#bad-patch",
      "#showSimpleHtml",
    ),
  );
  const message = fc.record(
    {
      role: mostly(fc.constantFrom("user", "user", "tool", "assistant")),
      content: prompt,
      id: mostly(fc.string()),
      toolCallId: mostly(fc.string()),
      toolCalls: any,
    },
    { requiredKeys: ["role", "content"] },
  );
  const shaped = fc.record(
    {
      q: prompt,
      messages: mostly(fc.array(mostly(message), { maxLength: 3 })),
      conversationId: mostly(fc.string()),
      state: any,
      resume: mostly(fc.array(partial({ interruptId: fc.string(), payload: any }), { maxLength: 1 })),
      forwardedProps: mostly(
        partial({
          __proxiedMCPRequest: mostly(
            partial({ method: fc.constantFrom("tools/call", "resources/read"), params: any }),
          ),
        }),
      ),
    },
    { requiredKeys: ["q", "messages"] },
  );
  const statuses = new Set();
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(ANSWER, FOLLOW_UP, "/agent", "/other"), mostly(shaped), async (path, body) => {
      const response = await post(url + path, JSON.stringify(body));
      statuses.add(response.status);
      if (response.ok) expect(parseEvents(await response.text()).at(-1).type).toMatch(/^RUN_(FINISHED|ERROR)$/);
      else expect((await response.json()).error.message).toMatch(/./);
    }),
    { seed: SEED, numRuns: 600 },
  );
  expect([...statuses].sort()).toEqual([200, 400, 404]);
});
