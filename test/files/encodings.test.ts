import { expect, test } from "vitest";
import { folderOf } from "../support/files.js";
import { ask, mockFor, textOf } from "../support/mock.js";

const chunk = (delta) => JSON.stringify({ type: "TEXT_MESSAGE_CHUNK", messageId: "m", delta });
const RECORDING = `{"type":"RUN_STARTED"}\n${chunk("Café")}\n`;

test.each([
  ["Markdown in Windows-1252", "a.md", Buffer.from("Un café, merci.", "latin1")],
  ["a recording in Windows-1252", "a.jsonl", Buffer.from(RECORDING, "latin1")],
  ["UTF-16 with no byte order mark", "a.md", Buffer.from("Hello", "utf16le")],
])("%s is refused by name, with the fix", async (_, name, bytes) => {
  const starting = mockFor({ responses: folderOf({ [name]: bytes }) });
  await expect(starting).rejects.toThrow(new RegExp(`${name}:1:1 .*Save it as UTF-8`));
});

test("a replacement character that a file really holds is kept", async () => {
  const text = "Caf\uFFFD";
  const responses = folderOf({ "a.md": text, "b.md": Buffer.from(`\uFEFF${text}`, "utf16le") });
  const mock = await mockFor({ responses });
  expect([textOf(await ask(mock, "a")), textOf(await ask(mock, "b"))]).toEqual([text, text]);
});

test("a recording that is cut off inside a character plays up to there", async () => {
  const responses = folderOf({ "a.jsonl": Buffer.from(`${RECORDING}{"delta":"é`).subarray(0, -1) });
  const { url } = await mockFor({ responses });
  const reply = await fetch(`${url}/orgs/o/agents/a/answer`, { method: "POST", body: '{"q":"#a"}' });
  expect(await reply.text()).toContain('"delta":"Café"');
});

test("a request's body may be a file that PowerShell saved", async () => {
  const mock = await mockFor();
  const body = Buffer.from('\uFEFF{"q":"Café"}', "utf16le");
  await (await fetch(`${mock.url}/orgs/o/agents/a/answer`, { method: "POST", body })).text();
  expect(mock.runs()[0].prompt).toBe("Café");
});
