import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { clientFor, converse } from "../../test/support/client.js";
import { ask, mockFor, post, runInput, textOf, typesOf } from "../../test/support/mock.js";
import { open, pick, press, region, rows, send, textIn } from "./browser.js";

const detail = (page) => region(page, "The chosen run");

test("a UI's run appears with its body, its scenario and why, its events and its ending", async () => {
  const mock = await mockFor();
  const page = await open(`${mock.url}/#runs`);
  await textIn(page.getByRole("main")).toContain("Waiting for your UI");
  const body = { messages: [{ role: "user", content: "An error, please" }], tenant: "acme" };
  await (await post(`${mock.url}/api/chat`, body, { headers: { authorization: "Bearer secret" } })).text();

  await textIn(detail(page)).toMatch(/An error, please.*failed RUN_ERROR.*Scenarioerror.*keyword "error".*no threadId/);
  expect(await rows(page, "Events").locator("b").allTextContents()).toEqual(["RUN_STARTED", "RUN_ERROR"]);
  await pick(page, "Request");
  await textIn(region(page, "Request")).toMatch(/POST \/api\/chat.*"tenant": "acme".*authorization: \[hidden\]/s);
  await press(page, "Clear");
  await textIn(page.getByRole("main")).toContain("Waiting for your UI");
});

test("a paused run steps, resumes, and downloads as a recording", async () => {
  const mock = await mockFor();
  const page = await open(`${mock.url}/#runs`);
  const answer = ask(mock, "What is the weather? #pause=2");
  await textIn(page.getByRole("navigation")).toContain("1 paused");
  await expect.poll(() => rows(page, "Events").count()).toBe(2);
  await press(page, "Step");
  await expect.poll(() => rows(page, "Events").count()).toBe(3);
  await press(page, "Resume");
  const events = await answer;
  await textIn(detail(page)).toContain(`${events.length} events`);

  const download = page.waitForEvent("download");
  await page.getByRole("link", { name: "Download recording" }).press("Enter");
  expect((await download).suggestedFilename()).toBe("what-is-the-weather-pause-2-run.jsonl");
  await textIn(region(page, "Notes")).toMatch(/Saved what-is-the-weather-pause-2-run\.jsonl.*To play it/);
  const replaying = await mockFor({
    scenarios: { "saved.jsonl": readFileSync(await (await download).path(), "utf8") },
  });
  const replayed = await ask(replaying, "What is the weather?");
  expect(replaying.runs()[0].scenario).toBe("saved");
  expect([typesOf(replayed), textOf(replayed)]).toEqual([typesOf(events), textOf(events)]);
});

test("the newest run is shown until one is chosen", async () => {
  const mock = await mockFor();
  const page = await open(`${mock.url}/#runs`);
  for (const prompt of ["First", "Second"]) await ask(mock, prompt);
  await textIn(detail(page).getByRole("heading")).toBe("Second");
  await page.getByRole("listbox", { name: "Runs" }).press("ArrowDown");
  await ask(mock, "Third");
  await textIn(rows(page, "Runs").locator("b")).toBe("Third\nSecond\nFirst");
  await textIn(detail(page).getByRole("heading")).toBe("First");
  await press(page, "Follow");
  await textIn(detail(page).getByRole("heading")).toBe("Third");
});

test("stub calls and refused requests are listed, and the filter finds a thread or a query", async () => {
  const mock = await mockFor({ routes: { "GET /api/me": { json: { name: "Ada" } } } });
  const page = await open(`${mock.url}/#runs`);
  await (await post(`${mock.url}/agent?tenant=acme&api_key=s3cret`, runInput("Mine", { threadId: "case-77" }))).text();
  await (await post(`${mock.url}/agent`, { prompt: "Wrong field" })).text();
  await (await fetch(`${mock.url}/api/me?full=1`)).text();
  await textIn(rows(page, "Runs")).toMatch(/^GET \/api\/me\?full=1200stub.*\nPOST \/agent400refused.*\nMine/);
  await textIn(detail(page)).toMatch(/refused this request.*messages is missing.*"prompt": "Wrong field"/s);
  for (const query of ["case-77", "tenant=acme"]) {
    await page.getByLabel("Filter runs").fill(query);
    await textIn(rows(page, "Runs").locator("b")).toBe("Mine");
  }
  await pick(page, "Request");
  await textIn(region(page, "Request")).toContain("POST /agent?tenant=acme&api_key=[hidden]");
});

test("a run that waits for a tool says so to any client, and its download says how to play it", async () => {
  const mock = await mockFor();
  const page = await open(`${mock.url}/#runs`);
  for (const [prompt, ending] of [
    ["#weather", "success"],
    ["#confirm", "waits for a tool"],
  ]) {
    await (await post(`${mock.url}/agent`, runInput(prompt, { protocolVersion: undefined }))).text();
    await textIn(detail(page)).toContain(`finished ${ending}Scenario${prompt.slice(1)}`);
  }
  await page.getByRole("link", { name: "Download recording" }).press("Enter");
  await textIn(region(page, "Notes")).toMatch(/send #confirm-run.*waits for a reply/);
});

test("a full journal is never fetched whole, and only the rows in view are drawn", async () => {
  const mock = await mockFor();
  for (let number = 1; number <= 505; number++) await ask(mock, `#acknowledge Run ${number}. ${"x".repeat(55_000)}`);
  const page = await open(`${mock.url}/#runs`);
  await textIn(page.getByRole("main")).toContain("dropped to make room: 5");
  expect(await rows(page, "Runs").count()).toBeLessThan(100);
  await page.getByRole("listbox", { name: "Runs" }).press("End");
  await textIn(detail(page).getByRole("heading")).toMatch(/^Run 6\./);
  await page.getByLabel("Filter runs").fill("Run 333.");
  await textIn(rows(page, "Runs").locator("b")).toMatch(/^Run 333\. x+$/);

  const sizes = await page.evaluate(() =>
    performance.getEntriesByType("resource").map((entry) => entry.decodedBodySize),
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(1_000_000);
});

test.each([
  [
    "deltas",
    [{ text: Array.from({ length: 10_000 }, (_, index) => `w${index}${index % 50 ? " " : "\n\n"}`) }],
    "w9999",
  ],
  ["separate parts", Array.from({ length: 10_000 }, (_, index) => ({ custom: `c${index}`, value: index })), "c9999"],
])("a run of 10,000 %s can be read to its end in a page that stays small", async (_, steps, last) => {
  const mock = await mockFor({ scenarios: { flood: { steps } } });
  const page = await open(`${mock.url}/#try`);
  const elements = () => page.locator("*").count();
  await send(page, "flood");
  await textIn(region(page, "Conversation")).toContain(last);
  await textIn(rows(page, "Events").last()).toContain("RUN_FINISHED");
  expect(await elements()).toBeLessThan(3000);

  await page.getByRole("link", { name: "Live runs" }).press("Enter");
  await detail(page).getByRole("listbox").press("End");
  await textIn(region(page, "The chosen event")).toContain("RUN_FINISHED");
  await page.getByLabel("Filter events").fill(last);
  await expect.poll(() => rows(page, "Events").count()).toBe(1);
  expect(await elements()).toBeLessThan(3000);
});

test("six tabs that watch a paused run leave the browser's connections to the UI", { timeout: 180_000 }, async () => {
  const mock = await mockFor();
  const held = ask(mock, "Hello #pause=2");
  const page = await open(`${mock.url}/#runs`);
  for (let count = 1; count < 6; count++) {
    const tab = await page.context().newPage();
    await tab.goto(`${mock.url}/#runs`);
    await tab.getByRole("button", { name: "Resume" }).waitFor();
  }
  // A reply resolves at its head, so these five are all open at once.
  const statuses = await page.evaluate(
    (body) => Promise.all([1, 2, 3, 4, 5].map(async () => (await fetch("/agent", { method: "POST", body })).status)),
    JSON.stringify(runInput("Hello #stall=1h")),
  );
  expect(statuses).toEqual([200, 200, 200, 200, 200]);
  await (await mock.paused()).resume();
  await held;
});

test("any run of a turn downloads as the whole turn, and one that the journal has cut is refused", async () => {
  const mock = await mockFor();
  const prompt = "Please ".repeat(400);
  const agent = clientFor(`${mock.url}/agent`, `${prompt} #approval`);
  const played = await converse(agent);
  agent.addMessage({ id: "next", role: "user", content: "x".repeat(1.1e6) });
  await converse(agent);
  const [first, second, cut] = await Promise.all(
    mock.runs().map(({ id }) => fetch(`${mock.url}/__mock/console/runs/${id}/recording`)),
  );
  const text = await second.text();
  expect([await first.text(), cut.status]).toEqual([text, 409]);
  const replaying = await mockFor({ scenarios: { "saved.jsonl": text } });
  const texts = (runs) => runs.map(({ events }) => textOf(events));
  expect(texts(await converse(clientFor(`${replaying.url}/agent`, prompt)))).toEqual(texts(played));
});
