import { writeFileSync } from "node:fs";
import { join } from "node:path";
import axe from "axe-core";
import { expect, test } from "vitest";
import { serving } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { mockFor, post } from "../../test/support/mock.js";
import { goTo, open, pick, press, region, send, textIn } from "./browser.js";

test.each([
  ["light", 1280],
  ["dark", 400],
])(
  "axe finds nothing serious, and nothing overflows: %s, %i pixels wide",
  { timeout: 180_000 },
  async (colorScheme, width) => {
    const folder = folderOf();
    const { url, child } = await serving(["--port", "0", "--speed", "instant", "--responses", folder]);
    const page = await open(url, { colorScheme, viewport: { width, height: 800 } });
    await page.evaluate(axe.source);
    async function check(state, text) {
      await textIn(page.getByRole("main")).toContain(text);
      const { violations } = await page.evaluate("axe.run({ iframes: false, resultTypes: ['violations'] })");
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
        state,
      ).toEqual([]);
      expect(await page.evaluate("document.documentElement.scrollWidth"), state).toBeLessThanOrEqual(width);
    }
    const go = (name) => goTo(page, name);

    await press(page.getByRole("article", { name: "#named" }), "Apply to next run");
    await check("catalogue", "The next run gets");
    await go("Live runs");
    await check("no runs", "Waiting for your UI");
    await go("Try it");
    await check("empty form", "Nothing sent yet");
    for (const [prompt, faults, text] of [
      ["#markdown", "", "Before you ship"],
      ["#sampler", "bad-json cut", "no terminal event"],
      ["#a2ui", "", "A2UI surface"],
      ["#approval", "", "Waiting for you"],
    ]) {
      await send(page, prompt, faults);
      await textIn(region(page, "Conversation")).toContain(text);
    }
    await page.getByLabel("Run", { exact: true }).selectOption("1");
    await page.getByRole("listbox").press("ArrowDown");
    await check("a conversation", "Event 1");
    await send(page, "weather", "pause");
    await pick(page, "Raw frames");
    await check("a paused run", "Resume");
    await go("New answer");
    await press(page, "Add a source");
    await check("a new answer", "Preview");
    await go("Fixtures");
    await check("fixtures", "tool-result");
    await go("Live runs");
    writeFileSync(join(folder, "broken.yaml"), "steps: 3");
    await check("runs and a broken file", "broken.yaml:1");
    await (await post(`${url}/agent`, { prompt: "A wrong body" })).text();
    await page.getByRole("listbox", { name: "Runs" }).getByText("refused").click();
    await check("a refused request", "The mock refused this request");
    await page.getByRole("listbox", { name: "Runs" }).getByText("#bad-json").click();
    await check("an illegal run", "This stream is illegal");
    child.kill();
    await check("no mock", "The mock is not answering");
  },
);

test("Tab alone leads from the top of the page to an approval", async () => {
  const page = await open((await mockFor()).url);
  async function tabTo(locator) {
    await locator.waitFor();
    for (let presses = 0; presses < 15; presses++) {
      await page.keyboard.press("Tab");
      if (await locator.evaluate((element) => element === document.activeElement)) return;
    }
    throw new Error(`Tab does not reach ${locator}`);
  }
  await tabTo(page.getByRole("navigation").getByRole("link", { name: "Try it" }));
  await page.keyboard.press("Enter");
  await tabTo(page.getByLabel("Prompt"));
  await page.keyboard.type("#approval\n");
  await tabTo(page.getByRole("button", { name: "Approve" }));
  await page.keyboard.press("Enter");
  await textIn(region(page, "Conversation")).toContain("I refunded");
});
