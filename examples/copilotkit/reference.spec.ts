// CopilotKit's own runtime is the reference: its client must end the same with that in front of the mock as without it.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type AbstractAgent, HttpAgent, type RunAgentInput } from "@ag-ui/client";
import { CopilotKitCore } from "@copilotkit/core";
import { CopilotRuntime } from "@copilotkit/runtime/v2";
import { createCopilotNodeListener } from "@copilotkit/runtime/v2/node";
import { expect, test } from "@playwright/test";
import { type Mock, startMock } from "agui-mock";
import { filter } from "rxjs";
import { z } from "zod";

const BASE = "/api/copilotkit";
const MODES = { "multi-route": "rest", "single-route": "single" } as const;
type Mode = keyof typeof MODES;

// CopilotKitCore asks for the runtime's info only where there is a window.
test.beforeAll(() => void Object.assign(globalThis, { window: {} }));
test.afterAll(() => void Reflect.deleteProperty(globalThis, "window"));

/** An agent whose stream just ends on Stop, so that the runtime closes the run itself, as the mock does. */
class QuietOnStop extends HttpAgent {
  override run(input: RunAgentInput) {
    return super.run(input).pipe(filter((event) => event.code !== "abort"));
  }
}

/** One open page of an app. */
async function openPage(runtimeUrl: string, mode: Mode, threadId: string) {
  const core = new CopilotKitCore({ runtimeUrl, runtimeTransport: MODES[mode] });
  core.addTool({ name: "confirm_action", parameters: z.object({}), handler: async () => ({ approved: true }) });
  await expect.poll(() => core.getAgent("default")).toBeDefined();
  const agent = core.getAgent("default") as AbstractAgent;
  agent.threadId = threadId;
  const types: string[] = [];
  const errors: string[] = [];
  agent.subscribe({ onEvent: ({ event }) => void types.push(event.type) });
  core.subscribe({ onError: ({ error }) => void errors.push(error.message) });
  const say = (content: string) => {
    agent.addMessage({ id: `msg_${crypto.randomUUID().slice(-12)}`, role: "user", content });
    return core.runAgent({ agent });
  };
  return { core, agent, types, errors, say, connect: () => core.connectAgent({ agent }) };
}

type Page = Awaited<ReturnType<typeof openPage>>;
type Script = (page: Page, mock: Mock, reload: () => Promise<Page>) => Promise<unknown>;

/** The run that `#pause` holds, once the page has all that it has sent. */
async function pausedOn(page: Page, mock: Mock) {
  const paused = await mock.paused({ timeout: 30_000 });
  await expect.poll(() => page.types.length).toBe(paused.events.length);
  return paused;
}

const stopping =
  (prompt: string): Script =>
  async (page, mock) => {
    const answered = page.say(prompt);
    await pausedOn(page, mock);
    page.core.stopAgent({ agent: page.agent });
    await answered;
    await expect.poll(() => mock.runs().map(({ status }) => status)).toEqual(["aborted"]);
  };

/** Each script, with words that its conversation must end up holding. */
const SCRIPTS: Record<string, [string, Script]> = {
  "a first turn": ["mock answer", (page) => page.say("What can you do?")],
  "a backend's tool": ["Lisbon", (page) => page.say("weather")],
  "a frontend's tool": ["I archived 14", (page) => page.say("#confirm")],
  "shared state": ["assistant", (page) => page.say("#shared-state")],
  reasoning: ['"reasoning"', (page) => page.say("#reasoning")],
  "an error": ["as #fail asked", (page) => page.say("Hello #fail")],
  "an interrupt": [
    "I refunded",
    async ({ say, core, agent }) => {
      await say("#approval");
      const resume = agent.pendingInterrupts.map(({ id }) => ({
        interruptId: id,
        status: "resolved" as const,
        payload: { approved: true },
      }));
      await core.runAgent({ agent, resume });
    },
  ],
  "Stop in a text": ["mock answer", stopping("Hello #pause")],
  "Stop in a tool call": ["confirm_action", stopping("#confirm #pause=TOOL_CALL_ARGS")],
  "a reconnect in mid-answer": [
    "every keyword and trigger",
    async (page, mock, reload) => {
      await page.say("weather");
      page.types.length = 0;
      const answered = page.say("Hello #pause");
      const paused = await pausedOn(page, mock);
      const second = await reload();
      const connected = second.connect();
      await expect.poll(() => second.agent.messages).toEqual(page.agent.messages);
      await paused.resume();
      await Promise.all([answered, connected]);
      expect(second.agent.messages).toEqual(page.agent.messages);
    },
  ],
};

/** What a page holds, with each id replaced by the order in which it first appears. */
function contentsOf({ agent: { messages, state }, errors }: Page): unknown {
  const ids: string[] = [];
  const numbered = (id: string) => `id${ids.indexOf(id) + 1 || ids.push(id)}`;
  const isId = (key: string) => key === "id" || key === "toolCallId";
  return JSON.parse(JSON.stringify({ messages, state, errors }, (key, value) => (isId(key) ? numbered(value) : value)));
}

/** Gives what the page holds after a script, what a page that connects then holds, and where one more turn leads. */
async function play(script: Script, mode: Mode, withRealRuntime: boolean) {
  const mock = await startMock({ speed: "instant", responses: [] });
  const server = createServer();
  try {
    let origin = mock.url;
    if (withRealRuntime) {
      const runtime = new CopilotRuntime({ agents: { default: new QuietOnStop({ url: `${mock.url}/agent` }) } });
      server.on("request", createCopilotNodeListener({ runtime, basePath: BASE, mode })).listen(0, "127.0.0.1");
      await once(server, "listening");
      origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    }
    const threadId = crypto.randomUUID();
    const open = () => openPage(origin + BASE, mode, threadId);
    const page = await open();
    await script(page, mock, open);
    const later = await open();
    await later.connect();
    const [live, reconnected] = [contentsOf(page), contentsOf(later)];
    await page.say("#acknowledge");
    return { live, reconnected, afterAnotherTurn: contentsOf(page) };
  } finally {
    server.close().closeAllConnections();
    await mock.close();
  }
}

for (const mode of Object.keys(MODES) as Mode[]) {
  for (const [name, [words, script]] of Object.entries(SCRIPTS)) {
    test(`${mode}: ${name}`, async () => {
      const reference = await play(script, mode, true);
      expect(JSON.stringify(reference.live)).toContain(words);
      expect(await play(script, mode, false)).toEqual(reference);
    });
  }
}
