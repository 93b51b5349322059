import { ChatClient, fetchServerSentEvents } from "@tanstack/ai-client";
import { expect, test, vi } from "vitest";
import { everyPrompt } from "../../test/requests/every-prompt.js";
import { ask, mockFor } from "../../test/support/mock.js";

const inputSchema = { type: "object", properties: {} };
const TOOLS = [{ __toolSide: "client", name: "send_invoice", description: "Sends.", needsApproval: true, inputSchema }];

async function chatAfter(prompt) {
  const mock = await mockFor();
  const client = new ChatClient({
    threadId: "t1",
    tools: TOOLS,
    connection: fetchServerSentEvents(`${mock.url}/agent`),
  });
  await client.sendMessage(prompt);
  const parts = (type) => client.getMessages().flatMap((message) => message.parts.filter((part) => part.type === type));
  return { mock, client, parts };
}

test.each([
  ["#approval", "generic", { approved: true }, "RF-2207"],
  ["#tool-approval", "tool-approval", true, "MSG-7731"],
])(
  "TanStack AI resolves the interrupt of %s, and other clients get no binding",
  async (prompt, kind, yes, reference) => {
    const { mock, client, parts } = await chatAfter(prompt);
    const [interrupt] = client.getInterrupts();
    expect(interrupt).toMatchObject({ kind, canResolve: true });
    interrupt.resolveInterrupt(yes);
    await vi.waitFor(() => expect(parts("text").at(-1)?.content).toContain(reference), { timeout: 30_000 });
    expect(JSON.stringify(await ask(mock, prompt))).not.toContain("tanstack");
  },
);

test.each([
  ["showSimpleHtml", "text/html"],
  ["generate_tests", "text/html;profile=mcp-app"],
])("TanStack AI gets the UI resource of %s", async (toolName, mimeType) => {
  const { parts } = await chatAfter(`#${toolName}`);
  expect(parts("ui-resource")).toMatchObject([
    { toolName, resource: { mimeType, text: expect.stringContaining("<") } },
  ]);
});

test("TanStack AI's requests have no error, through every bundled scenario and each fault", {
  timeout: 300_000,
}, async () => {
  const mock = await mockFor();
  for (const [index, prompt] of (await everyPrompt(mock)).entries()) {
    const client = new ChatClient({ threadId: `t${index}`, connection: fetchServerSentEvents(`${mock.url}/agent`) });
    for (const text of [prompt, "Thanks"]) await client.sendMessage(text).catch(() => {});
  }
  expect(mock.runs().length).toBeGreaterThan(150);
  expect(mock.problems()).toEqual([]);
});
