import { CopilotKitCore } from "@copilotkit/core";
import { expect, test } from "@playwright/test";
import { startMock } from "agui-mock";
import * as z from "zod";

// CopilotKitCore asks for the runtime's info only where there is a window.
test.beforeAll(() => void Object.assign(globalThis, { window: {} }));
test.afterAll(() => void Reflect.deleteProperty(globalThis, "window"));

test("no scenario, fault, Stop or reload makes the stock client send a request with an error", async () => {
  test.setTimeout(600_000);
  const mock = await startMock({ speed: "instant", logLevel: "silent" });
  const list = async (name: string) => (await fetch(`${mock.url}/__mock/${name}`)).json();
  const prompts: string[] = [
    ...(await list("scenarios")).map(({ name }: { name: string }) => `#${name}`),
    ...(await list("triggers")).map(({ example }: { example: string }) => `weather ${example.replace("5s", "1ms")}`),
    ...["pause", "drop", "fail", "cut"].flatMap((fault) => [
      `#confirm #${fault}=TOOL_CALL_ARGS`,
      `#confirm #${fault}=TOOL_CALL_END`,
    ]),
  ];

  async function openPage(threadId: string) {
    const core = new CopilotKitCore({ runtimeUrl: `${mock.url}/api/copilotkit` });
    core.addTool({ name: "confirm_action", parameters: z.object({}), handler: async () => ({ approved: true }) });
    await expect.poll(() => core.getAgent("default"), { intervals: [10] }).toBeDefined();
    const agent = core.getAgent("default");
    if (!agent) throw new Error("The runtime lists no agent.");
    agent.threadId = threadId;
    await core.connectAgent({ agent }).catch(() => {});
    return async (content: string) => {
      agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
      const running = core.runAgent({ agent }).catch(() => {});
      if (content.includes("#pause")) await mock.paused().then(() => core.stopAgent({ agent }));
      await running;
    };
  }

  try {
    for (const [index, prompt] of prompts.entries()) {
      const say = await openPage(`t${index}`);
      await say(prompt);
      await say("Thanks");
      await (await openPage(`t${index}`))("And after a reload");
      expect(mock.problems(), prompt).toEqual([]);
    }
    expect(mock.runs().length).toBeGreaterThan(prompts.length * 2);
  } finally {
    await mock.close();
  }
});
