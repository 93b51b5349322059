// The runtime must give the same results on every way in and in both modes, so each of them runs these tests.
import { describe, expect, test } from "vitest";
import { createStreamCheck } from "../../src/core/protocol/check.js";
import { eventsOf, runInput, textOf, typesOf } from "../support/mock.js";
import { jsonOf, MODES, reading } from "./modes.js";

const scenarios = {
  hello: "Hello there, you.",
  counter: { steps: [{ state: { count: 1 } }, { tool: "lookup", args: { q: "x" }, result: "found" }, { text: "One" }] },
};

export function problemsIn(events) {
  const problems = [];
  const check = createStreamCheck((_, message) => problems.push(message));
  for (const event of events) check(event);
  return problems;
}

export function testRuntime(create) {
  describe.each(Object.keys(MODES))("in %s mode", (mode) => {
    async function start(options = {}) {
      const { mock, fetch } = await create({ scenarios, ...options });
      const runtime = MODES[mode](fetch);
      const run = (prompt, more?, init?) => eventsOf(runtime.agent("run", runInput(prompt, more), init));
      const history = (threadId = "t1") => eventsOf(runtime.agent("connect", runInput("Never answered", { threadId })));
      const threadIds = async (query = "") =>
        (await jsonOf(runtime.resource("GET", `/threads${query}`))).threads.map(({ id }) => id);
      return { mock, runtime, run, history, threadIds };
    }

    test("info lists the agents, turns A2UI and suggestions on, and telemetry off", async () => {
      const { runtime } = await start({ agents: ["flights", "default"] });
      const info = await jsonOf(runtime.info());
      expect(Object.keys(info.agents)).toEqual(["default", "flights"]);
      expect(info).toMatchObject({ mode: "sse", a2uiEnabled: true, suggestions: true, telemetryDisabled: true });
      expect((mode === "REST" ? info : info.singleRoute).threadEndpoints.list).toBe(true);
    });

    test("an agent that a scenario names is listed, and gets that scenario", async () => {
      const trains = { when: { if: { agent: "trains" } }, steps: [{ text: "All aboard." }] };
      const { runtime, run } = await start({ scenarios: { ...scenarios, trains } });
      expect(Object.keys((await jsonOf(runtime.info())).agents)).toEqual(["default", "trains"]);
      expect(textOf(await run("Any seats?", {}, { agentId: "trains" }))).toBe("All aboard.");
      expect(textOf(await run("Any seats?", { threadId: "t2" }))).not.toBe("All aboard.");
    });

    test("a run is answered by a scenario, and the journal has its input", async () => {
      const { mock, run } = await start();
      const events = await run("hello");
      expect(textOf(events)).toBe("Hello there, you.");
      expect(mock.runs()).toMatchObject([
        { scenario: "hello", status: "finished", request: runInput("hello"), events },
      ]);
    });

    test("RUN_STARTED has the messages that are new to the thread, and connect gives every run, compacted", async () => {
      const { mock, run, history } = await start();
      const first = await run("hello");
      const said = {
        id: first.find(({ messageId }) => messageId).messageId,
        role: "assistant",
        content: textOf(first),
      };
      const again = { id: "m2", role: "user", content: "hello again" };
      const second = await run("", { runId: "r2", messages: [...runInput("hello").messages, said, again] });
      expect(second[0].input.messages).toEqual([again]);

      const events = await history();
      expect(problemsIn(events)).toEqual([]);
      const told = events.flatMap(({ input, delta }) => input?.messages.map(({ content }) => content) ?? delta ?? []);
      expect(told).toEqual(["hello", "Hello there, you.", "hello again", "Hello there, you."]);
      expect(mock.runs()).toHaveLength(2);
      expect(await history("another")).toEqual([]);
    });

    test("stop closes what is open in a paused run, which the journal calls aborted", async () => {
      const { mock, runtime, history } = await start();
      const stream = reading(await runtime.agent("run", runInput("counter #pause=TOOL_CALL_ARGS")));
      await mock.paused();
      expect(await jsonOf(runtime.stop("t1", { runId: "another" }))).toMatchObject({ stopped: false });
      expect(await jsonOf(runtime.stop("t1", { runId: "r1" }))).toMatchObject({ stopped: true });
      const events = await stream.done;
      expect(typesOf(events).slice(-3)).toEqual(["TOOL_CALL_END", "TOOL_CALL_RESULT", "RUN_FINISHED"]);
      expect(JSON.parse(events.at(-2).content)).toMatchObject({ status: "stopped" });
      expect(events.at(-1).outcome).toEqual({ type: "cancelled" });
      expect(mock.runs()).toMatchObject([{ status: "aborted", ending: "stopped by the user", events }]);
      expect((await history()).at(-1).outcome).toEqual({ type: "cancelled" });
      expect(await jsonOf(runtime.stop("t1"))).toMatchObject({ stopped: false });
    });

    test("a run goes on when its client leaves, keeps its thread busy, and is picked up by connect", async () => {
      const { mock, runtime, run } = await start();
      const leaving = new AbortController();
      await runtime.agent("run", runInput("hello #pause"), { signal: leaving.signal });
      const paused = await mock.paused();
      leaving.abort();
      expect(await run("hello", { runId: "r2" })).toMatchObject([
        { type: "RUN_ERROR", code: "THREAD_ALREADY_RUNNING" },
      ]);

      const stream = reading(await runtime.agent("connect", runInput("")));
      await expect.poll(() => textOf(stream.events)).toBe(textOf(paused.events));
      await paused.resume();
      const events = await stream.done;
      expect([textOf(events), problemsIn(events)]).toEqual(["Hello there, you.", []]);
      await expect.poll(() => mock.runs().map(({ status }) => status)).toEqual(["finished"]);
    });

    test("a reset frees a thread whose run is still paused, and forgets that run", async () => {
      const { mock, runtime, run } = await start();
      const stream = reading(await runtime.agent("run", runInput("hello #pause")));
      const paused = await mock.paused();
      mock.reset();
      expect(textOf(await run("hello"))).toBe("Hello there, you.");
      await paused.resume();
      expect(textOf(await stream.done)).toBe("Hello there, you.");
      expect(mock.runs()).toMatchObject([{ faults: [] }]);
    });

    test.each(["open-step", "mixed-chunks", "no-start", "after-end", "bad-json"])(
      "after #%s, the history is legal, and has the later turns",
      async (fault) => {
        const { runtime, run, history } = await start();
        await (await runtime.agent("run", runInput(`hello #${fault}`))).text();
        await run("counter", { runId: "r2" });
        const events = await history();
        expect([problemsIn(events), textOf(events).slice(-3)]).toEqual([[], "One"]);
      },
    );

    test("an HTTP fault leaves no thread, and the retry is answered", async () => {
      const { mock, runtime, run, threadIds } = await start();
      mock.next({ faults: "http=401" });
      expect((await runtime.agent("run", runInput("hello"))).status).toBe(401);
      expect(await threadIds()).toEqual([]);
      expect((await run("hello"))[0].input.messages).toHaveLength(1);
    });

    test("a suggestion and an MCP App's request are answered beside a busy thread, and kept out of it", async () => {
      const { mock, runtime, run, history } = await start();
      const stream = reading(await runtime.agent("run", runInput("hello #pause")));
      const paused = await mock.paused();
      expect(textOf(await eventsOf(runtime.agent("suggest", runInput("counter"))))).toBe("One");
      const ping = await run("hello", { forwardedProps: { __proxiedMCPRequest: { serverHash: "x", method: "ping" } } });
      expect(typesOf(ping)).toEqual(["RUN_STARTED", "RUN_FINISHED"]);
      await paused.resume();
      await stream.done;
      expect(typesOf(await history()).filter((type) => type === "RUN_STARTED")).toHaveLength(1);
    });

    test("a request for suggestions makes no thread, and leaves the override for the user's next message", async () => {
      const { mock, run, threadIds } = await start();
      mock.next({ scenario: "counter" });
      const toolChoice = { type: "function", function: { name: "copilotkitSuggest" } };
      const tools = [{ name: "copilotkitSuggest", description: "", parameters: {} }];
      await run("Suggest something", { threadId: "fresh", tools, forwardedProps: { toolChoice } });
      expect(textOf(await run("hello"))).toBe("One");
      expect(await threadIds()).toEqual(["t1"]);
    });

    test("a thread's messages, state and events can be read", async () => {
      const { runtime, run, history } = await start();
      await run("counter", { threadId: "a/b c" });
      const read = (part) => jsonOf(runtime.resource("GET", `/threads/a%2Fb%20c/${part}`));
      expect((await read("messages")).messages).toMatchObject([
        { role: "user", content: "counter" },
        { role: "assistant", toolCalls: [{ name: "lookup", args: '{"q":"x"}' }] },
        { role: "tool", content: "found" },
        { role: "assistant", content: "One" },
      ]);
      expect(await read("state")).toEqual({ state: { count: 1 } });
      expect(await read("events")).toEqual({ events: await history("a/b c") });
    });

    test("threads are listed by agent and in pages, renamed, archived, deleted and reset", async () => {
      const { mock, runtime, run, threadIds } = await start({ agents: ["flights"] });
      for (const threadId of ["a", "b", "c"]) await run("hello", { threadId });
      await run("hello", { threadId: "f" }, { agentId: "flights" });
      expect(await threadIds("?agentId=default")).toEqual(["c", "b", "a"]);
      const { nextCursor } = await jsonOf(runtime.resource("GET", "/threads?limit=3"));
      expect(await threadIds(`?limit=3&cursor=${nextCursor}`)).toEqual(["a"]);

      expect(await jsonOf(runtime.resource("PATCH", "/threads/a", { name: "Paris" }))).toMatchObject({ name: "Paris" });
      await runtime.resource("POST", "/threads/b/archive", {});
      await runtime.resource("DELETE", "/threads/c", {});
      expect(await threadIds()).toEqual(["a", "f"]);
      expect(await threadIds("?includeArchived=true")).toContain("b");
      mock.reset();
      expect(await threadIds("?includeArchived=true")).toEqual([]);
    });

    test("transcribe gives the canned text, or the user's own, with the audio's size", async () => {
      const { mock, runtime } = await start();
      const audio = Uint8Array.of(0xff, 0xfe, 0, 0x80, 0xc3);
      const heard = { text: "What is the weather like today?", size: 5, type: "audio/webm" };
      expect(await jsonOf(runtime.transcribe(audio))).toEqual(heard);
      mock.use({ scenarios: { transcription: "Book a trip" } });
      expect((await jsonOf(runtime.transcribe(audio))).text).toBe("Book a trip");
    });

    test("an unknown agent or thread and a bad body get the runtime's kind of refusal", async () => {
      const { mock, runtime, run } = await start({ agents: ["flights"] });
      await run("hello");
      expect(await jsonOf(runtime.agent("run", runInput("hello"), { agentId: "flight" }))).toEqual({
        error: "Agent not found",
        message: expect.stringContaining('The agents are "default", "flights".'),
      });
      expect(await jsonOf(runtime.resource("GET", "/threads/t2/messages"))).toEqual({
        error: "Thread not found",
        message: expect.stringContaining('"t1"'),
      });
      expect(await jsonOf(runtime.agent("run", { messages: 3 }))).toEqual({
        error: "invalid_request",
        message: expect.stringContaining("messages"),
      });
      expect(mock.requests().map(({ status }) => status)).toEqual([404, 404, 400]);
    });
  });
}
