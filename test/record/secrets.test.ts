import fc from "fast-check";
import { expect, test } from "vitest";
import { backendOf, custom, FINISH, interrupted, run, START, say } from "../check/streams.js";
import { ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { SEED } from "../support/seed.js";
import { download, linesOf, recorderFor } from "./setup.js";

const base64 = (text, kind = "base64") => Buffer.from(text).toString(kind);
const inJson = (text) => JSON.stringify(text).slice(1, -1);
const hex = (char) => char.charCodeAt(0).toString(16);

const ENCODINGS = {
  plain: (secret) => secret,
  percent: encodeURIComponent,
  "percent, twice": (secret) => encodeURIComponent(encodeURIComponent(secret)),
  "percent, as Python writes it": (secret) => encodeURIComponent(secret).replaceAll("%2F", "/"),
  "percent, every character": (secret) => secret.replace(/./g, (char) => `%${hex(char)}`),
  "JSON, as PHP writes it": (secret) => inJson(inJson(secret).replaceAll("/", "\\/")),
  "JSON, as .NET writes it": (secret) => secret.replace(/\W/g, (char) => `\\u00${hex(char).toUpperCase()}`),
  HTML: (secret) => secret.replace(/\W/g, (char) => `&#x${hex(char)};`),
  base64,
  base64url: (secret) => base64(secret, "base64url"),
  "base64, in a longer text": (secret) => base64(`user:${secret}!`),
  hex: (secret) => base64(secret, "hex"),
};

/** Where a UI or a backend puts a credential. */
const PLACES = {
  bearer: (secret) => ({ headers: { authorization: `Bearer ${secret}` } }),
  basic: (secret) => ({ headers: { authorization: `Basic ${base64(`ann:${secret}`)}` } }),
  header: (secret) => ({ headers: { "x-api-key": secret } }),
  cookie: (secret) => ({ headers: { cookie: `theme=dark; sid=${encodeURIComponent(secret)}` } }),
  query: (secret) => ({ query: `?token=${encodeURIComponent(secret)}` }),
  forwardedProps: (apiKey) => ({ body: { forwardedProps: { apiKey } } }),
  nested: (token) => ({ body: { forwardedProps: { config: { auth: { token } } } } }),
  state: (accessToken) => ({ body: { state: { accessToken } } }),
  context: (value) => ({ body: { context: [{ description: "API key", value }] } }),
  "Set-Cookie": (secret) => ({ setCookie: `session=${secret}; HttpOnly` }),
};

/** Where a backend quotes it. */
const ECHOES = {
  value: (text) => run(custom("debug", { seen: `it was ${text}.` })),
  key: (text) => run(custom("debug", { [text]: 1 })),
  deltas: (text) => run(say("m", ...`It is ${text}.`.match(/.{1,3}/g))),
  error: (text) => [START, { type: "RUN_ERROR", message: `Bad ${text}`, code: text }],
  "broken frame": (text) => [START, `oops ${text}`, FINISH],
};

async function everythingKept(recorder) {
  const journal = await Promise.all(
    ["runs", "requests"].map(async (list) => (await fetch(`${recorder.url}/__mock/${list}`)).text()),
  );
  const texts = [...Object.values(recorder.files()), (await download(recorder)).text];
  const said = [...texts.map(linesOf), ...recorder.runs().map(({ events }) => events)].map(textOf);
  return [...texts, ...said, ...journal, ...recorder.logged].join("\n");
}

const oneOf = (table) => fc.constantFrom(...Object.keys(table));

test("a planted secret, in any usual encoding, reaches the UI and is in no file, log, journal or download", async () => {
  let reply = (_) => [];
  const recorder = await recorderFor((await backendOf((response) => reply(response))).url);
  const secrets = fc.stringMatching(/^[A-Za-z0-9]{10}[+/=][A-Za-z0-9+/=_-]{6,14}7$/);
  const cases = fc.sample(fc.tuple(secrets, oneOf(PLACES), oneOf(ENCODINGS), oneOf(ECHOES)), {
    seed: SEED,
    numRuns: 60,
  });
  for (const [secret, place, encoding, echo] of cases) {
    const { headers, query = "", body, setCookie } = PLACES[place](secret);
    const echoed = ENCODINGS[encoding](secret);
    reply = (response) => {
      if (setCookie) response.setHeader("set-cookie", setCookie);
      return ECHOES[echo](echoed);
    };
    const input = runInput(setCookie ? "Hi" : `Is ${secret} mine?`, body);
    expect(await (await post(`${recorder.url}/agent${query}`, input, { headers })).text()).not.toContain("[hidden]");
    const kept = await everythingKept(recorder);
    for (const form of [secret.slice(0, 10), echoed.slice(8, -4), inJson(echoed).slice(8, -4)])
      expect(kept.includes(form), `${form} from ${place}, as ${encoding}, in ${echo}`).toBe(false);
    await fetch(`${recorder.url}/__mock/runs`, { method: "DELETE" });
  }
});

test("a token in a header of any name, an echoed input and the backend's own key are hidden, and each is logged", async () => {
  const token = ['{"alg":"HS256"}', '{"sub":"ann"}', "signed"].map((part) => base64(part, "base64url")).join(".");
  const backend = await backendOf((_, { headers, body }) => [
    { ...START, input: body },
    custom("raw", { who: headers["x-who"], llm: { openai_api_key: "sk-backend-1" }, token: "information" }),
    FINISH,
  ]);
  const recorder = await recorderFor(backend.url);
  const forwardedProps = { apiKey: "sesame-key", password: "pw-123", model: "claude-sonnet-4-5-20250929" };
  const reply = post(`${recorder.url}/agent`, runInput("Hi", { forwardedProps }), { headers: { "x-who": token } });
  expect((await eventsOf(reply))[0].input.forwardedProps).toEqual(forwardedProps);
  const [, started, raw] = linesOf(recorder.files()["hi.jsonl"]);
  expect(started.input.forwardedProps).toEqual({ ...forwardedProps, apiKey: "[hidden]", password: "[hidden]" });
  expect(raw.value).toEqual({ who: "[hidden]", llm: { openai_api_key: "[hidden]" }, token: "information" });
  for (const name of ["JSON Web Token", "field apiKey", "field password", "field openai_api_key"])
    expect(recorder.logged.filter((line) => line.includes(name))).toHaveLength(1);
  expect((await download(recorder)).notes).toContain("Credentials are left out: each is [hidden].");
});

test("replies, renewed tokens, the mock's own runs and refused requests keep no credential either", async () => {
  const parts = [[START, ...say("m", "sesame-old-1"), interrupted("i")], run()];
  const recorder = await recorderFor((await backendOf(() => parts.shift())).url);
  const send = async (body, token) =>
    (await post(`${recorder.url}/agent`, body, { headers: { "x-token": token } })).text();
  await send(runInput("Hi"), "sesame-old-1");
  const resume = [{ interruptId: "i", payload: { password: "sesame-typed-2", note: "sesame-old-1" } }];
  await send(runInput("Hi", { resume }), "sesame-new-3");
  await send({ messages: 1, forwardedProps: { apiKey: "sesame-refused-4" } }, "x");
  await send(runInput("#weather", { forwardedProps: { apiKey: "sesame-local-5" } }), "x");
  expect(linesOf(recorder.files()["hi.jsonl"])[0].requests[1].replies).toHaveLength(1);
  expect(await everythingKept(recorder)).not.toContain("sesame");
});

test.each([
  ["an address from a cookie is kept", "ann.smith@example.com", "Write to ann.smith@example.com please"],
  ["a credential is hidden", "sesame-0123456789", "Write to [hidden] please"],
])("in a prompt, %s, and the recording still matches", async (_, value, kept) => {
  const recorder = await recorderFor((await backendOf(() => run(say("m", "Sent.")))).url);
  await ask(recorder, `Write to ${value} please`, { headers: { cookie: `user=${value}` } });
  expect(linesOf(Object.values(recorder.files())[0])[0].prompt).toBe(kept);
  const mock = await mockFor({ responses: recorder.out });
  expect(textOf(await ask(mock, `Write to ${value} please`))).toBe("Sent.");
  expect(textOf(await ask(mock, "Write to the bank please"))).not.toBe("Sent.");
});

test("a credential in streamed arguments or in a patch is hidden", async () => {
  const toolCallId = "c";
  const events = run([
    { type: "TOOL_CALL_START", toolCallId, toolCallName: "log_in" },
    ...['{"api', 'Key":"ses', 'ame-args-1"}'].map((delta) => ({ type: "TOOL_CALL_ARGS", toolCallId, delta })),
    { type: "TOOL_CALL_END", toolCallId },
    { type: "STATE_DELTA", delta: [{ op: "add", path: "/user/accessToken", value: "sesame-patch-2" }] },
  ]);
  const recorder = await recorderFor((await backendOf(() => events)).url);
  expect(JSON.stringify(await ask(recorder, "Hi"))).toContain("sesame-patch-2");
  const kept = await everythingKept(recorder);
  expect(kept).not.toMatch(/ame-args|ame-patch/);
  expect(kept).toContain("log_in");
});
