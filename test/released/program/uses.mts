// A program written against the release. It is compiled, never run.
import { createServer } from "node:http";
import {
  defineScenario,
  type MiddlewareOptions,
  type Mock,
  type MockMiddleware,
  mockMiddleware,
  type PausedRun,
  type Run,
  type Scenario,
  type StartOptions,
  startMock,
} from "agui-mock";
import * as browser from "agui-mock/browser";
import { expect, type MockFixtures, test } from "agui-mock/playwright";

const patch = [{ op: "replace" as const, path: "/n", value: 1 }];
const scenario: Scenario = defineScenario({
  $schema: "scenario.schema.json",
  description: "Everything",
  example: "Hi",
  when: { keywords: ["hi", 1], pattern: "hi", routes: ["agent", "answer", "follow-up"], turn: 1, priority: 1 },
  delay: "30ms",
  faults: ["slow"],
  result: { any: "thing" },
  unchecked: true,
  steps: [
    { text: "a" },
    { text: ["a"] },
    { reasoning: "a" },
    { reasoning: ["a"] },
    { step: "a" },
    { step: "a", steps: [{ text: "a" }] },
    { tool: "a", args: { n: 1 }, result: 1 },
    { tools: [{ tool: "a" }] },
    { interrupt: { reason: "a", message: "a", toolCallId: "a", responseSchema: {}, expiresAt: "a", metadata: {} } },
    { if: { status: "resolved" }, then: [{ text: "a" }], else: [] },
    { activity: "a", content: { n: 0 } },
    { activity: "a", patch },
    { state: { n: 0 } },
    { patch },
    { messages: [{ id: "a", role: "user", content: "a" }] },
    { subagent: "a", description: "a", steps: [] },
    { custom: "a", value: 1 },
    { ui: "a", args: {} },
    { mcp: { tool: "a", args: {}, server: "a", fallback: 1 } },
    { mcp: { resource: "a" } },
    { mcp: { prompt: "a" } },
    { wait: "2s" },
    { wait: 2000 },
    { error: { message: "a", code: "a" } },
    { event: { type: "RAW", event: 1 } },
  ],
});
const short: browser.Scenario = browser.defineScenario({
  when: { keywords: "a, b", routes: "agent" },
  delay: 30,
  faults: "slow",
  steps: [],
});
// @ts-expect-error This line fails the compilation if the types have decayed to `any`.
defineScenario({ steps: [{ text: true }] });

const common: browser.MockOptions = { scenarios: { scenario, short, text: "Hi" }, speed: 2, seed: 1, faults: "slow" };
const start: StartOptions = { ...common, responses: "a", logLevel: "debug", port: 0, host: "127.0.0.1" };
const inApp: MiddlewareOptions = { speed: "instant", faults: ["slow"], responses: new URL("file:///a"), paths: ["/a"] };
const more: (StartOptions & MiddlewareOptions)[] = [
  { scenarios: {}, seed: 1, speed: 1, faults: [], responses: ["a", new URL("file:///a")] },
  ...(["info", "warn", "error", "silent"] as const).map((logLevel) => ({ logLevel })),
];

function read(run: Run & browser.Run) {
  const texts: string[] = [run.id, run.threadId, run.runId, run.prompt, run.scenario, run.why, run.startedAt, run.path];
  const lists: (string[] | undefined)[] = [run.truncated, [...run.faults, ...run.warnings]];
  const routes: Run["route"][] = ["agent", "answer", "follow-up"];
  const statuses: Run["status"][] = ["streaming", "paused", "finished", "failed", "aborted"];
  const end: [string | undefined, number | undefined] = [run.ending, run.durationMs];
  const sent: [Record<string, string>, Record<string, unknown> | null] = [run.headers, run.request];
  const events: [string, unknown][] = run.events.map((event) => [event.type, event.delta]);
  const calls:
    | { kind: string; name: string; server?: string; status: string; reason?: string; durationMs: number }[]
    | undefined = run.mcpCalls?.map(({ kind, name, server, status, reason, durationMs }) => {
    return { kind, name, server, status, reason, durationMs };
  });
  return [texts, lists, routes, statuses, end, sent, events, calls];
}

more.map((options) => startMock(options));
const mock: Mock = await startMock(start);
const middleware: MockMiddleware = mockMiddleware(inApp);
const inPage: browser.BrowserMock = browser.createMock(common);
for (const one of [mock, middleware, inPage, await startMock(), mockMiddleware(), browser.createMock()]) {
  one.runs().map(read);
  const run: PausedRun & browser.PausedRun = await one.paused({ timeout: 1 });
  read(await one.paused());
  run.step() satisfies Promise<void>;
  run.resume() satisfies Promise<void>;
}
createServer((request, response) => middleware(request, response, (_error?: unknown) => {}));
inPage.fetch satisfies typeof fetch;
mock.url satisfies string;
mock.close() satisfies Promise<void>;
middleware.close() satisfies Promise<void>;

test.use({ mockOptions: start satisfies MockFixtures["mockOptions"] });
test("a page", async ({ page, mock }) => {
  await page.goto((mock satisfies MockFixtures["mock"]).url);
  expect(mock.runs().map(read)).toEqual([]);
});
