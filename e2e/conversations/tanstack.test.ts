import { ChatClient, fetchServerSentEvents } from "@tanstack/ai-client";
import { expect, test, vi } from "vitest";
import { ask, mockFor } from "../../test/support/mock.js";

async function chatAfter(prompt) {
  const mock = await mockFor();
  const client = new ChatClient({ threadId: "t1", connection: fetchServerSentEvents(`${mock.url}/agent`) });
  await client.sendMessage(prompt);
  const parts = (type) => client.getMessages().flatMap((message) => message.parts.filter((part) => part.type === type));
  return { mock, client, parts };
}

test.each([
  ["#approval", "RF-2207"],
  ["#tool-approval", "MSG-7731"],
])("TanStack AI resolves the interrupt of %s, and other clients get no binding", async (prompt, reference) => {
  const { mock, client, parts } = await chatAfter(prompt);
  const [interrupt] = client.getInterrupts();
  expect(interrupt.canResolve).toBe(true);
  interrupt.resolveInterrupt({ approved: true });
  await vi.waitFor(() => expect(parts("text").at(-1)?.content).toContain(reference), { timeout: 30_000 });
  expect(JSON.stringify(await ask(mock, prompt))).not.toContain("tanstack");
});

test.each([
  ["showSimpleHtml", "text/html"],
  ["generate_tests", "text/html;profile=mcp-app"],
])("TanStack AI gets the UI resource of %s", async (toolName, mimeType) => {
  const { parts } = await chatAfter(`#${toolName}`);
  expect(parts("ui-resource")).toMatchObject([
    { toolName, resource: { mimeType, text: expect.stringContaining("<") } },
  ]);
});
