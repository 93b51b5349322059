import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { folderOf, ROOT } from "../../test/support/files.js";
import { mockFor } from "../../test/support/mock.js";
import { copied, open, over, pick, press, region, rows, send, textIn, tryIt } from "./browser.js";

test("reasoning, steps, tool calls, state and Markdown show beside the events and the raw frames", async () => {
  const steps = [
    { reasoning: "Look it up." },
    { step: "searching" },
    { tool: "find_order", args: { id: 42 }, result: { total: 19.9 } },
    { state: { count: 0 } },
    { patch: [{ op: "replace", path: "/count", value: 7 }] },
    { text: "It is **ready** &amp; paid.\n\n| Item |\n|---|\n| Tea |" },
  ];
  const { mock, page, chat } = await tryIt({ scenarios: { order: { steps } } });
  await send(page, "My order", "split crlf");
  await over(page);
  await textIn(chat).toMatch(
    /My order.*Reasoning.*Look it up\..*searching finished.*find_order.*"id": 42.*"total": 19\.9.*It is ready & paid\..*State.*"count": 7/s,
  );
  expect(await chat.locator(".markdown :is(strong, td)").allTextContents()).toEqual(["ready", "Tea"]);

  const { events } = mock.runs()[0];
  expect(await rows(page, "Events").locator("b").allTextContents()).toEqual(events.map(({ type }) => type));
  await page.getByRole("listbox").press("End");
  expect(JSON.parse(await region(page, "The chosen event").textContent())).toEqual(events.at(-1));
  await pick(page, "Raw frames");
  await textIn(region(page, "Raw frames")).toBe(events.map((event) => `data: ${JSON.stringify(event)}␍\n␍\n`).join(""));
});

test("an interrupt and a frontend tool go on after Approve and after Decline", async () => {
  const { page, chat } = await tryIt();
  for (const [prompt, button, answer] of [
    ["#approval", "Approve", "I refunded €89.00"],
    ["#approval", "Decline", "You rejected the refund"],
    ["#confirm", "Approve", "I archived 14"],
    ["#confirm", "Decline", "nothing was archived"],
  ]) {
    await send(page, prompt);
    await press(chat, button);
    await textIn(chat).toContain(answer);
    expect(await chat.getByRole("button").count()).toBe(0);
    await press(page, "New conversation");
  }
});

test("a frontend tool can get any other result", async () => {
  const steps = [{ tool: "pick_colour" }, { text: "You chose {{reply.colour}}." }];
  const { page, chat } = await tryIt({ scenarios: { paint: { steps } } });
  await send(page, "paint");
  await page.getByLabel("Another reply").fill('{"colour": "teal"}');
  await page.keyboard.press("Enter");
  await textIn(chat).toContain("You chose teal.");
});

test("a follow-up continues the answer's thread", async () => {
  const { mock, page, chat } = await tryIt();
  await pick(page, "answer");
  await send(page, "First question");
  await over(page);
  await pick(page, "follow-up");
  await send(page, "Second question");
  await textIn(chat).toMatch(/First question.*Second question.*thinking finished/s);
  const [first, second] = mock.runs();
  expect([first.route, second.route, second.threadId]).toEqual(["answer", "follow-up", first.threadId]);
});

test("a snapshot does not show earlier messages twice", async () => {
  const { page, chat } = await tryIt({
    scenarios: { echo: { steps: [{ text: "Once." }, { messages: [{ role: "assistant", content: "Added." }] }] } },
  });
  await send(page, "echo");
  await over(page);
  await send(page, "echo");
  await textIn(chat).toBe("echoOnce.Added.echoOnce.Added.");
});

test("every fault's stream is read to its end, and each wrong one is called wrong in the conversation", async () => {
  const { mock, page, chat } = await tryIt();
  const faults = await (await fetch(`${mock.url}/__mock/triggers`)).json();
  const verdicts = { awkward: undefined, tolerated: "This stream is wrong", illegal: "This stream is illegal" };
  for (const { name, group } of faults.filter(({ group }) => group in verdicts)) {
    await send(page, "#acknowledge", name);
    await over(page);
    await textIn(page.getByText(/^\d+ events$/)).toBe(`${mock.runs().at(-1).events.length} events`);
    expect(/This stream is \w+/.exec(await chat.textContent())?.[0], name).toBe(verdicts[group]);
    await press(page, "New conversation");
  }
});

test("a paused run steps, outlives a change of view, and stops", async () => {
  const { mock, page } = await tryIt();
  await page.getByLabel("Add a fault").selectOption("pause");
  expect(await page.getByRole("textbox", { name: "Faults" }).inputValue()).toBe("pause");
  await send(page, "Hello", "pause=3");
  await press(page, "Step");
  await expect.poll(() => rows(page, "Events").count()).toBe(4);
  await page.getByRole("link", { name: "Catalogue" }).press("Enter");
  await page.getByRole("navigation").getByRole("link", { name: "Try it" }).press("Enter");
  await press(page, "Stop");
  await expect.poll(() => mock.runs()[0].status).toBe("aborted");
});

test("the curl command sends the same prompt from a POSIX shell, whatever it holds", async () => {
  const { mock, page } = await tryIt();
  const prompt = `It's "$HOME" \`echo a\` $(echo b) \\n ! & ; 你好\n'\\'' second line`;
  await page.getByLabel("Prompt").fill(prompt);
  await page.getByRole("textbox", { name: "Faults" }).fill("named cut=3");
  const command = await copied(page, page, "Copy as curl");
  const { stdout } = await promisify(execFile)("sh", ["-c", command], {
    cwd: folderOf(),
    env: { PATH: process.env.PATH },
  });
  expect(stdout.match(/^event: message$/gm)).toHaveLength(3);
  expect(mock.runs()).toMatchObject([{ prompt, faults: ["named", "cut=3"] }]);
});

test("the manual's link fills in the form, sends nothing, and is what Copy link gives", async () => {
  const mock = await mockFor();
  const [, fragment] = /^http:\/\/localhost:3000(\/#try\S+)$/m.exec(
    readFileSync(join(ROOT, "docs/console.md"), "utf8"),
  );
  const page = await open(mock.url + fragment);
  expect(await copied(page, page, "Copy link")).toBe(mock.url + fragment);
  expect(mock.runs()).toEqual([]);
  await press(page, "Send");
  await over(page);
  expect(mock.runs()).toMatchObject([{ route: "answer", prompt: "Where is my order?", faults: ["slow", "drop"] }]);
});
