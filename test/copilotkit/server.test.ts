import { describe, expect, test } from "vitest";
import { IN_NODE } from "../apps/ways-in.js";
import { eventsOf, runInput } from "../support/mock.js";
import { jsonOf, MODES } from "./modes.js";
import { testRuntime } from "./same-everywhere.js";

describe.each(Object.entries(IN_NODE))("on the %s", (_, create) => {
  testRuntime(create);

  test.each(Object.keys(MODES))(
    "in %s mode, another site can read a thread by its id, and learn no ids",
    async (mode) => {
      const runtime = MODES[mode]((await create({})).fetch);
      const from = (origin) => ({ headers: { origin } });
      const stranger = from("https://stranger.example");
      await eventsOf(runtime.agent("run", runInput("Hi", { threadId: "secret" }), stranger));
      expect((await runtime.resource("GET", "/threads/secret/messages", undefined, stranger)).status).toBe(200);
      expect((await runtime.resource("GET", "/threads", undefined, stranger)).status).toBe(403);
      expect((await runtime.resource("POST", "/threads/clear", undefined, stranger)).status).toBe(403);
      const { error, message } = await jsonOf(runtime.resource("GET", "/threads/secre/state", undefined, stranger));
      expect([error, message.includes("secret")]).toEqual(["Thread not found", false]);
      const { threads } = await jsonOf(runtime.resource("GET", "/threads", undefined, from("http://localhost:5173")));
      expect(threads).toHaveLength(1);
    },
  );
});
