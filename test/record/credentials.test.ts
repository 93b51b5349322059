import { expect, test } from "vitest";
import { entry, har, input, user } from "../check/har.js";
import { backendOf, custom, run, say } from "../check/streams.js";
import { ANSWER, ask, eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { download, linesOf, recorderFor } from "./setup.js";

const WEB_TOKEN = ['{"alg":"HS256"}', '{"sub":"kim"}', "signature"]
  .map((part) => Buffer.from(part).toString("base64url"))
  .join(".");

test("the journal hides a query's secrets, and leaves other parameters alone", async () => {
  const mock = await mockFor();
  await eventsOf(post(`${mock.url}/agent?pwd=opensesame&sid=77ab&zipcode=1010&design=flat&author=kim`, runInput("Hi")));
  expect(mock.runs()[0].query).toBe("pwd=[hidden]&sid=[hidden]&zipcode=1010&design=flat&author=kim");
});

test("the journal hides a body's credentials, unless showHeaders names the field", async () => {
  const forwardedProps = { authToken: "sesame-0001", tenantKey: "sesame-0002", locale: "pt" };
  const mock = await mockFor({ showHeaders: ["tenantKey"] });
  await eventsOf(post(`${mock.url}/agent`, runInput("Hi", { forwardedProps })));
  expect(mock.runs()[0].request.forwardedProps).toEqual({ ...forwardedProps, authToken: "[hidden]" });
});

test("a HAR file replays neither a key that its stream quotes, nor a web token, nor a key in base64", async () => {
  const key = "sesame-key-000111222";
  const events = run(say("m", `${key} ${WEB_TOKEN} ${btoa(key)} done`));
  const file = har(entry(input([user("Who am I?")]), events, { headers: [{ name: "X-Api-Key", value: key }] }));
  const mock = await mockFor({ scenarios: { "me.har": file } });
  expect(textOf(await ask(mock, "Who am I?"))).toBe("[hidden] [hidden] [hidden] done");
});

test("a recording keeps no token, signature or typed key, and its header still has a token to send back", async () => {
  const typed = "sk-proj-A1b2C3d4E5f6G7h8I9j0";
  const backend = await backendOf(() =>
    run([
      custom("header", { conversationToken: "sesame.conversation.1" }),
      custom("found", {
        token: "ghp_sesame0123456789abcdef",
        url: "https://files.test/a?v=2&X-Amz-Signature=sesame99",
      }),
    ]),
  );
  const recorder = await recorderFor(backend.url);
  await eventsOf(post(recorder.url + ANSWER, { q: `Try ${typed}` }));
  const [[name, text]] = Object.entries(recorder.files());
  expect(name).toBe("try-hidden.jsonl");
  expect(text + recorder.logged).not.toMatch(/sesame|A1b2/);
  expect(linesOf(text).slice(2, 4)).toMatchObject([
    { value: { conversationToken: "[hidden]" } },
    { value: { url: "https://files.test/a?v=2&X-Amz-Signature=[hidden]" } },
  ]);
});

test("a download does not take a style sheet's [hidden] for a credential", async () => {
  const mock = await mockFor();
  await ask(mock, "Show me a form");
  const { text, notes } = await download(mock);
  expect(text).toContain("[hidden]");
  expect(notes).toEqual([]);
});
