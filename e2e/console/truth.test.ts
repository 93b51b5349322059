// The console says what happened, and keeps the tester's place.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderOf } from "../../test/support/files.js";
import { mockFor, post, runInput } from "../../test/support/mock.js";
import { copied, goTo, open, over, pick, press, region, rows, send, textIn, tryIt } from "./browser.js";

const cards = (page) => page.getByRole("article").getByRole("heading");
const status = (page) => page.locator(".conversation-bar").getByRole("status");

test("Copy link repeats a fault that was applied from elsewhere, and refuses a later turn", async () => {
  const { mock, page } = await tryIt();
  mock.next({ faults: "cut" });
  await send(page, "Hello");
  await page.getByRole("link", { name: "default" }).waitFor();
  expect(await copied(page, page, "Copy link")).toContain("prompt=Hello&faults=cut");
  await send(page, "More");
  await press(page, "Copy link");
  await textIn(page.getByRole("main")).toContain("no link can repeat it");
  await page.getByLabel("Run", { exact: true }).selectOption("0");
  expect(await copied(page, page, "Copy link")).toContain("prompt=Hello");
});

test("a typed yes approves, the focus stays near, and Live runs tells the two runs apart", async () => {
  const { page, chat } = await tryIt();
  await send(page, "#approval");
  await page.getByLabel("Another reply").fill("yes");
  await page.keyboard.press("Enter");
  await textIn(chat).toContain("I refunded");
  expect(await page.evaluate(() => document.activeElement.getAttribute("aria-label"))).toBe("Conversation");
  await goTo(page, "Live runs");
  await textIn(rows(page, "Runs").first()).toContain("reply: yes");
});

test("a question that waits says so, and a card's prompt is not taken for its answer", async () => {
  const { mock, page } = await tryIt();
  await send(page, "#wizard");
  await textIn(status(page)).toBe("Your turn");
  await goTo(page, "Catalogue");
  await page.getByRole("article", { name: "weather", exact: true }).getByRole("link").press("Enter");
  await page.getByLabel("Prompt").press("Enter");
  await expect.poll(() => mock.runs().map(({ scenario }) => scenario)).toEqual(["wizard", "weather"]);
});

test("an approval outlives a run on another route, and a prompt that leaves it says so", async () => {
  const { page, chat } = await tryIt();
  await send(page, "#approval");
  await over(page);
  await pick(page, "answer");
  await send(page, "Hello");
  await chat.getByText("Waiting for you").waitFor();
  await pick(page, "agent");
  await send(page, "Never mind");
  await textIn(chat).toMatch(/left this unanswered.*Back in the thread/s);
});

test("a run that is held before its first event has Resume, and its events have the times at which they came", async () => {
  const { page } = await tryIt();
  await pick(page, "answer");
  await send(page, "Where is my order #pause=0?");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await page.waitForTimeout(1000);
  await press(page, "Resume");
  await over(page);
  await goTo(page, "Live runs");
  await textIn(rows(page, "Events").first()).toMatch(/^1[1-9]\d*\.\d\ds/);
});

test("Try it hints at where disabled works, and leaves out a warning that only a UI's author can act on", async () => {
  const { page, chat } = await tryIt();
  await send(page, "#confirm");
  await page.getByRole("link", { name: "confirm" }).waitFor();
  expect(await chat.textContent()).not.toMatch(/declare/);
  await pick(page, "follow-up");
  await page.getByLabel("Prompt").fill("disabled");
  await textIn(page.locator("#route-hint")).toContain("answer route only");
});

test("a typed fault that contradicts the applied one is explained, and does not use that up", async () => {
  const { mock, page, chat } = await tryIt();
  mock.next({ faults: "drop" });
  await send(page, "hi #cut");
  await over(page);
  await textIn(chat).toMatch(/#drop/);
  await send(page, "hi");
  await textIn(chat).toContain("The connection broke");
});

test.each([
  ["citations answer route", "citations"],
  ["errors", "error"],
  ["rate limit", "#http=500"],
  ["error answer route", "error-turn-limit"],
])("a search for %j finds %s", async (words, title) => {
  const page = await open((await mockFor()).url);
  await page.getByRole("searchbox").fill(words);
  await expect.poll(() => cards(page).allTextContents()).toContain(title);
});

test("the catalogue filters by route, lists threads, fills a slot, and is as it was left after Back", async () => {
  const scenarios = { order: { when: { keywords: ["order {number}"] }, steps: [{ text: "Order {{match.number}}" }] } };
  const page = await open(
    (await mockFor({ scenarios, threads: { paris: { name: "Paris in May", turns: ["Hi"] } } })).url,
  );
  await expect.poll(() => cards(page).allTextContents()).toEqual(expect.arrayContaining(["Paris in May", "approval"]));
  await textIn(page.getByRole("article", { name: "order" })).toContain("order NUMBER");
  await pick(page, "answer");
  await expect.poll(() => cards(page).allTextContents()).not.toContain("approval");
  await page.getByRole("searchbox").fill("e");
  await page.getByRole("article", { name: "#crlf" }).getByRole("link").click();
  await page.getByLabel("Prompt").waitFor();
  await page.goBack();
  expect(await page.getByRole("searchbox").inputValue()).toBe("e");
  await expect.poll(() => page.evaluate("scrollY")).toBeGreaterThan(500);
});

test("Live runs names a stub and its fault, a request's problem, and finds a word far into a prompt", async () => {
  const mock = await mockFor({ routes: { "GET /api/me": { json: {} } } });
  await fetch(`${mock.url}/api/me?faults=http=503`);
  const twice = { id: "m1", role: "user", content: `${"word ".repeat(60)} needle` };
  await (await post(`${mock.url}/agent`, runInput("", { messages: [twice, twice] }))).text();
  const page = await open(`${mock.url}/#runs`);
  await textIn(rows(page, "Runs")).toContain("stub GET /api/me · #http=503");
  await textIn(region(page, "Notes")).toContain("This request would go wrong on a real backend.");
  await page.getByLabel("Filter runs").fill("needle");
  await expect.poll(() => rows(page, "Runs").count()).toBe(1);
});

test("an app gets its data only by a handshake, and a fixture that is deleted goes", async () => {
  const responses = folderOf({
    "ui/card/fixture.yaml": "description: A card.\nresource: { type: app, file: page.html }\ndata: { a: 1 }",
    "ui/card/page.html": "<body><script>document.body.append(typeof fixture)</script>",
  });
  const page = await open(`${(await mockFor({ responses })).url}/#fixtures?name=card`);
  await expect.poll(() => page.frameLocator("iframe").locator("body").innerText()).toBe("undefined");
  rmSync(join(responses, "ui/card"), { recursive: true });
  await textIn(region(page, "The chosen fixture")).toContain("This fixture is not there");
});
