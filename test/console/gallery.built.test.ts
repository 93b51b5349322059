import { expect, test } from "vitest";
import { mockFor } from "../support/mock.js";
import { open, pick, press, region, rows, textIn } from "./browser.js";

async function gallery(name) {
  const { url } = await mockFor();
  // Playwright's own colour scheme would override the frame's.
  const page = await open(`${url}/#fixtures?name=${name}`, { colorScheme: null });
  return { url, page, frame: page.frameLocator("iframe"), log: region(page, "Messages") };
}

const backgroundOf = (frame) => frame.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);

test("an MCP App shakes hands with AppBridge, and its messages are logged", async () => {
  const { frame, log } = await gallery("generate_tests");
  await textIn(log).toMatch(/ui\/initialize.*initialized.*tool-input.*tool-result/s);
  await press(frame, "Confirm");
  await textIn(log).toMatch(/frame → host ui\/update-model-context.*approved_ids.*host → frame result/s);
});

test.each(["generate_tests", "showSimpleHtml"])("%s follows the theme switch", async (name) => {
  const { page, frame } = await gallery(name);
  await pick(page, "dark");
  await expect.poll(() => backgroundOf(frame)).toBe("rgb(22, 24, 29)");
  await pick(page, "light");
  await expect.poll(() => backgroundOf(frame)).toBe("rgb(255, 255, 255)");
});

test("the display mode changes by the switch, at the app's request and by Escape", async () => {
  const { page, frame } = await gallery("generate_tests");
  const width = () => page.locator("iframe").evaluate((element) => element.clientWidth);
  await pick(page, "fullscreen");
  await expect.poll(width).toBe(1280);
  await press(frame, "Exit full screen");
  await expect.poll(width).toBeLessThan(1000);
  await press(frame, "Full screen");
  await expect.poll(width).toBe(1280);
  await page.getByRole("radio", { name: "fullscreen" }).press("Escape");
  await expect.poll(width).toBeLessThan(1000);
});

test("MCP-UI resources get their render data, their size and a tool's answer", async () => {
  const { url, page, frame, log } = await gallery("showWithRenderData");
  await textIn(frame.locator("dl")).toContain("Demo workspace");
  await page.goto(`${url}/#fixtures?name=showWithPreferredSize`);
  await expect.poll(() => page.locator("iframe").boundingBox()).toMatchObject({ width: 400, height: 300 });
  await page.goto(`${url}/#fixtures?name=showAsyncToolCall`);
  await press(frame, "Call get_status");
  await textIn(frame.locator("main")).toMatch(/Acknowledged.*Answered.*structuredContent/s);
  await textIn(log).toContain("ui-message-response");
});

test("every fixture opens: in a frame, or as its source, address or result", { timeout: 180_000 }, async () => {
  const { url, page } = await gallery("");
  const { tools } = await (await fetch(`${url}/tools`)).json();
  const chosen = region(page, "The chosen fixture");
  await expect.poll(() => rows(page, "Fixtures").count()).toBe(tools.length);
  for (const row of await rows(page, "Fixtures").all()) {
    const [name, type] = await row.locator("span, small").allTextContents();
    await row.click();
    await textIn(chosen.getByRole("heading", { level: 2 })).toBe(`${name} ${type}`);
    const still = { "Remote DOM": /root\.append/, URL: /^https?:\/\/\S+$/, "No UI": /"content"/ }[type];
    if (still) await textIn(chosen.locator("pre")).toMatch(still);
    else await textIn(page.frameLocator("iframe").locator("body")).toMatch(/\w/);
  }
});

test("an unknown fixture gets the nearest name", async () => {
  const { page } = await gallery("showSimpleHtm");
  await textIn(region(page, "The chosen fixture")).toContain('Did you mean "showSimpleHtml"?');
});

test("AppBridge loads only when an MCP App is shown", async () => {
  const { url, page, log } = await gallery("showSimpleHtml");
  const scripts = () =>
    page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js")).length);
  await textIn(log).toContain("ui-lifecycle-iframe-ready");
  expect(await scripts()).toBe(0);
  expect(await (await fetch(url)).text()).not.toContain("ui/initialize");
  await page.goto(`${url}/#fixtures?name=showNestedFrame`);
  await textIn(log).toContain("tool-result");
  expect(await scripts()).toBe(1);
});
