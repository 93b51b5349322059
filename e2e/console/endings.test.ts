import { expect, test } from "vitest";
import { copied, goTo, over, pick, press, region, rows, send, textIn, tryIt } from "./browser.js";

const badge = (page) => page.getByRole("heading", { name: "Conversation" }).locator("+ [role=status]");

test("every ending is said in words, in the conversation and on its badge", { timeout: 180_000 }, async () => {
  const { page, chat } = await tryIt({ scenarios: { ping: "Pong." } });
  for (const [faults, label, said] of [
    ["", "Finished", /^pingPong\.$/],
    ["fail", "Failed", /The run failed \(RUN_ERROR\)/],
    ["drop", "Failed", /The connection broke\./],
    ["cut", "Failed", /no terminal event/],
    ["cancel", "Cancelled", /The run was cancelled\./],
    ["empty", "Empty", /finished with no message/],
    ["done", "Illegal", /illegal.*"\[DONE\]" is not a JSON object/],
    ["http=429", "Failed", /HTTP 429, as .*Retry-After: 1/],
    ["gateway", "Failed", /HTTP 502, without a JSON error\.Try again$/],
    ["slwo", "Failed", /Did you mean "slow"\?/],
  ]) {
    await send(page, "ping", faults);
    await textIn(badge(page)).toBe(label);
    await textIn(chat).toMatch(said);
    expect(await chat.getByRole("alert").count(), faults).toBe(Number(label === "Failed" || label === "Illegal"));
    await press(page, "New conversation");
  }
  await send(page, "ping #no-start");
  await over(page);
  await goTo(page, "Live runs");
  await textIn(region(page, "Notes")).toMatch(/illegal.*RUN_STARTED/);
});

test("a run that is held before its first event says so, and Stop leaves no step spinning", async () => {
  const { page, chat } = await tryIt();
  for (const route of ["agent", "answer"]) {
    await pick(page, route);
    await send(page, "Hello #pause=0");
    await textIn(badge(page)).toBe("Paused");
    await press(page, "Resume");
    await over(page);
  }
  await send(page, "Hello #pause=STEP_STARTED");
  await textIn(chat).toMatch(/searching started$/);
  await press(page, "Stop");
  await textIn(chat).toMatch(/searching never finished.*Stopped\./);
  expect(await chat.locator(".streaming").count()).toBe(0);
});

test("the answer route keeps earlier questions, points to follow-up, and honours `disabled`", async () => {
  const { mock, page, chat } = await tryIt();
  await pick(page, "answer");
  await send(page, "First question");
  await over(page);
  await textIn(page.locator("form")).toContain("To go on, choose follow-up");
  await send(page, "Now disabled");
  await textIn(chat).toMatch(/First question.*A new thread.*Now disabled.*Follow-ups are off/s);
  await over(page);
  await pick(page, "follow-up");
  await send(page, "More");
  await textIn(page.locator("form")).toContain("switched follow-ups off");
  expect(await page.getByRole("button", { name: "Send" }).isDisabled()).toBe(true);
  expect([await page.getByLabel("Prompt").inputValue(), mock.runs().length]).toEqual(["More", 2]);
});

test("a failed prompt or approval can be tried again, and a sent prompt leaves its field", async () => {
  const { mock, page, chat } = await tryIt();
  await send(page, "#http=429");
  await textIn(chat).toContain("HTTP 429");
  await page.keyboard.type("#approval #flaky=1\n");
  await textIn(chat).toContain("Failure 1 of 1");
  await press(chat, "Try again");
  await textIn(chat).toContain("Waiting for you");
  const asked = mock.runs()[2].request.messages.map(({ content }) => content);
  expect(asked).toEqual(["#http=429", "#approval #flaky=1"]);

  mock.next({ faults: "http=503" });
  await press(chat, "Approve");
  await textIn(chat).toContain("HTTP 503, as #http asked");
  await press(chat, "Approve");
  await textIn(chat).toContain("I refunded");
  await page.getByLabel("Prompt").press("ArrowUp");
  await expect.poll(() => page.getByLabel("Prompt").inputValue()).toBe("#approval #flaky=1");
});

test("an override lasts through flaky's failures, and its scenario waits for a run that can play it", async () => {
  const { mock, page, chat } = await tryIt();
  await goTo(page, "Catalogue");
  await press(page.getByRole("article", { name: "#flaky=" }), "Apply to next run");
  await page.getByText("The next run gets").waitFor();
  const failures = Number(/=(\d+)/.exec(await page.locator(".next").textContent())[1]);
  await goTo(page, "Try it");
  for (let number = 1; number <= failures; number++) {
    await send(page, `Question ${number}`);
    await textIn(chat).toContain(`Failure ${number} of ${failures}`);
  }
  await send(page, "#approval");
  await textIn(chat).toContain("Waiting for you");
  mock.next({ scenario: "weather" });
  await press(chat, "Approve");
  await textIn(chat).toContain("I refunded");
  await textIn(page.locator(".next")).toContain("#weather");
  await send(page, "Hello");
  await expect.poll(() => mock.runs().at(-1)).toMatchObject({ scenario: "weather", faults: [] });
  await textIn(page.locator(".next")).toBe("");
});

test("the events before a drop arrive, though the page is busy when they are sent", async () => {
  const { page, chat } = await tryIt();
  await page.evaluate(() => {
    const { fetch } = window;
    window.fetch = (path, init) => {
      const reply = fetch(path, init);
      for (const end = Date.now() + (init.method === "POST" ? 250 : 0); Date.now() < end; );
      return reply;
    };
  });
  await send(page, "Hello", "instant drop=12");
  await textIn(chat).toContain("The connection broke");
  expect(await rows(page, "Events").count()).toBe(12);
});

test("Copy as curl gives the follow-up that Send would send, and afterwards the one that it sent", async () => {
  const { mock, page } = await tryIt();
  const bodyOf = (command) => JSON.parse(/-d '(.*)'$/.exec(command)[1]);
  await pick(page, "answer");
  await send(page, "Hello");
  await over(page);
  await pick(page, "follow-up");
  await page.getByLabel("Prompt").fill("More");
  const before = await copied(page, page, "Copy as curl");
  await press(page, "Send");
  await expect.poll(() => mock.runs().length).toBe(2);
  const [{ threadId, events }, { request }] = mock.runs();
  expect(request).toEqual({
    q: "More",
    conversationId: threadId,
    conversationToken: events[1].value.conversationToken,
  });
  expect([bodyOf(before), await copied(page, page, "Copy as curl")]).toEqual([request, before]);
});
