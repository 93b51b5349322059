import { expect, test } from "vitest";
import { ask, mockFor } from "../../test/support/mock.js";
import { goTo, open, over, pick, press, region, rows, send, textIn, tryIt } from "./browser.js";

const detail = (page) => region(page, "The chosen run");

test("the conversation and the draft outlive Back, a link, a reload and New conversation", async () => {
  const { mock, page, chat } = await tryIt();
  await send(page, "#approval");
  await textIn(chat).toContain("Waiting for you");
  await page.getByLabel("Prompt").fill("A draft");
  await pick(page, "answer");
  for (const leave of [() => goTo(page, "Catalogue"), () => page.goto(`${mock.url}/health`)]) {
    await leave();
    await chat.waitFor({ state: "detached" });
    await page.goBack();
    await textIn(chat).toContain("Waiting for you");
    expect(await page.getByLabel("Prompt").inputValue()).toBe("A draft");
    expect(await page.getByRole("radio", { name: "answer" }).isChecked()).toBe(true);
  }
  await page.goto(`${mock.url}/#try?prompt=From+a+link`);
  await expect.poll(() => page.getByLabel("Prompt").inputValue()).toBe("From a link");
  await page.reload();
  await press(page, "New conversation");
  await press(page, "Bring back the last conversation");
  await press(chat, "Approve");
  await textIn(chat).toContain("I refunded");
  expect(mock.runs()).toHaveLength(2);
});

test("a double click, an arrow key or an unfinished character does nothing that was not meant", async () => {
  const { mock, page, chat } = await tryIt();
  const button = (name) => page.getByRole("button", { name, exact: true });
  await send(page, "Hello", "pause=3");
  await button("Step").dblclick();
  await expect.poll(() => rows(page, "Events").count()).toBe(5);
  const stop = await button("Stop").boundingBox();
  await button("Stop").dblclick();
  await over(page);
  // A slow second click lands on nothing either.
  await page.mouse.click(stop.x + stop.width / 2, stop.y + stop.height / 2);
  await textIn(chat).toMatch(/^Hello.*Stopped\./s);

  await send(page, "Again", "pause");
  await button("Resume").dblclick();
  await over(page);
  await textIn(page.locator(".toast")).toBe("");

  await page.getByLabel("Prompt").fill("にほ");
  await page.getByLabel("Prompt").dispatchEvent("keydown", { key: "Enter", isComposing: true });
  const faults = page.getByRole("textbox", { name: "Faults" });
  await faults.fill("");
  await page.getByLabel("Add a fault").focus();
  for (const key of ["ArrowDown", "ArrowDown", "ArrowDown", "Enter"]) await page.keyboard.press(key);
  await expect.poll(() => faults.inputValue()).toBe("instant");
  await page.getByLabel("Add a fault").selectOption("instant");
  expect([await faults.inputValue(), mock.runs().length]).toEqual(["instant", 2]);
});

test("a reader who has scrolled up is not pulled down while the answer streams", async () => {
  const text = ["Line.\n\n".repeat(60), "Middle.", "\n\nMore.".repeat(20), "\n\nThe end."];
  const { page, chat } = await tryIt({ scenarios: { essay: { steps: [{ text }] } } });
  const top = () => chat.evaluate(({ scrollTop }) => scrollTop);
  await send(page, "essay", "pause=4");
  await textIn(chat).toMatch(/Middle\.$/);
  expect(await top()).toBeGreaterThan(500);
  await chat.evaluate((box) => box.scrollTo(0, 100));
  await press(page, "Resume");
  await textIn(chat).toContain("The end.");
  expect(await top()).toBe(100);
});

test("a paused run stays in its pane, and a scrolled list stays put, while other runs arrive", async () => {
  const mock = await mockFor();
  for (let number = 1; number <= 20; number++) await ask(mock, `#acknowledge Old ${number}`);
  const page = await open(`${mock.url}/#runs`);
  const answers = [ask(mock, "First #pause=2")];
  await textIn(detail(page).getByRole("heading")).toBe("First");
  await page.getByRole("listbox", { name: "Runs" }).evaluate((list) => list.scrollTo(0, 300));
  const old = rows(page, "Runs").filter({ hasText: "Old 12" });
  const place = await old.boundingBox();
  answers.push(ask(mock, "Second #pause=2"));
  await textIn(rows(page, "Runs")).toContain("Second");
  expect(await old.boundingBox()).toEqual(place);
  await press(page, "Step");
  const counts = () => mock.runs().map(({ events }) => events.length);
  await expect.poll(() => counts().slice(-2)).toEqual([3, 2]);
  await press(page, "Resume");
  await textIn(detail(page).getByRole("heading")).toBe("Second");
  await press(page, "Resume");
  await Promise.all(answers);
});

test("a new run waits while the pointer is moving over the list", async () => {
  const mock = await mockFor();
  await ask(mock, "Aimed at");
  const page = await open(`${mock.url}/#runs`);
  await rows(page, "Runs").evaluate((row) => {
    const move = () => row.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
    move();
    window.moving = setInterval(move, 20);
  });
  await ask(mock, "Newer");
  await textIn(page.getByRole("navigation")).toContain("Live runs2");
  await textIn(rows(page, "Runs").locator("b")).toBe("Aimed at");
  await page.evaluate("clearInterval(moving)");
  await textIn(rows(page, "Runs").locator("b")).toBe("Newer\nAimed at");
});

test("a download that fails says so, and a restart leaves no old run or error", async () => {
  const first = await mockFor();
  await ask(first, "Before");
  const page = await open(`${first.url}/#runs?id=${first.runs()[0].id}`);
  const downloads = [];
  page.on("download", (download) => downloads.push(download));
  const link = page.getByRole("link", { name: "Download recording" });
  await link.waitFor();
  // The page has not yet heard that the journal was cleared.
  await page.route("**/overview*", (route) => route.fulfill({ status: 204 }));
  first.reset();
  await link.press("Enter");
  await textIn(page.locator(".toast")).toContain("There is no run");

  await first.close();
  await page.unrouteAll();
  await textIn(page.getByRole("alert")).toContain("The mock is not answering");
  await link.press("Enter");
  await textIn(page.locator(".toast")).toContain("The mock is not answering");
  await ask(await mockFor({ port: Number(new URL(first.url).port) }), "After");
  await textIn(detail(page)).toContain("no longer in the journal");
  await textIn(rows(page, "Runs").locator("b")).toBe("After");
  expect([await page.getByRole("alert").count(), await page.locator(".toast").textContent()]).toEqual([0, ""]);
  expect(downloads).toEqual([]);
  await press(page, "Show the newest");
  await textIn(detail(page).getByRole("heading")).toBe("After");
});
