import { describe, expect, test } from "vitest";
import { IN_NODE } from "../apps/ways-in.js";
import { eventsOf, runInput } from "../support/mock.js";
import { jsonOf, MODES } from "./modes.js";
import { testRuntime } from "./same-everywhere.js";

describe.each(Object.entries(IN_NODE))("on the %s", (_, create) => {
  testRuntime(create);

  test.each(Object.keys(MODES))(
    "in %s mode, another site can use the threads that it began, and no others",
    async (mode) => {
      const runtime = MODES[mode]((await create({})).fetch);
      const [stranger, own] = ["https://stranger.example", "http://localhost:5173"].map((origin) => ({
        headers: { origin },
      }));
      await eventsOf(runtime.agent("run", runInput("Hi", { threadId: "secret" }), own));
      await eventsOf(runtime.agent("run", runInput("Hi", { threadId: "theirs" }), stranger));
      const refused = [
        ...["messages", "events", "state"].map((part) =>
          runtime.resource("GET", `/threads/secret/${part}`, undefined, stranger),
        ),
        runtime.resource("DELETE", "/threads/secret", undefined, stranger),
        runtime.resource("PATCH", "/threads/secret", { name: "Mine" }, stranger),
        runtime.resource("POST", "/threads/clear", undefined, stranger),
        ...["connect", "run"].map((action) => runtime.agent(action, runInput("Hi", { threadId: "secret" }), stranger)),
      ];
      for (const reply of await Promise.all(refused))
        expect([reply.status, await reply.text()]).toEqual([403, expect.stringContaining("--allow-origin")]);

      const idsFor = async (page) =>
        (await jsonOf(runtime.resource("GET", "/threads", undefined, page))).threads.map(({ id }) => id);
      expect([await idsFor(stranger), await idsFor(own)]).toEqual([["theirs"], ["theirs", "secret"]]);
      expect((await runtime.resource("GET", "/threads/theirs/messages", undefined, stranger)).status).toBe(200);
      const { error, message } = await jsonOf(runtime.resource("GET", "/threads/secre/state", undefined, stranger));
      expect([error, message.includes("secret")]).toEqual(["Thread not found", false]);
    },
  );
});
