import { expect, test } from "vitest";
import { folderOf } from "../../test/support/files.js";
import { mockFor } from "../../test/support/mock.js";
import { open, pick, press, region, rows, textIn } from "./browser.js";

async function openFixture(name) {
  const { url } = await mockFor();
  // Playwright's own colour scheme would override the frame's.
  const page = await open(`${url}/#fixtures?name=${name}`, { colorScheme: null });
  return { url, page, frame: page.frameLocator("iframe"), log: region(page, "Messages") };
}

const backgroundOf = (frame) => frame.locator("body").evaluate((body) => getComputedStyle(body).backgroundColor);

test("an MCP App shakes hands with AppBridge, and its messages are logged", async () => {
  const { frame, log } = await openFixture("generate_tests");
  await textIn(log).toMatch(/ui\/initialize.*initialized.*tool-input.*tool-result/s);
  await press(frame, "Confirm");
  await textIn(log).toMatch(/frame → host ui\/update-model-context.*approved_ids.*host → frame result/s);
});

test.each(["generate_tests", "showSimpleHtml"])("%s follows the theme switch", async (name) => {
  const { page, frame } = await openFixture(name);
  await pick(page, "dark");
  await expect.poll(() => backgroundOf(frame)).toBe("rgb(22, 24, 29)");
  await pick(page, "light");
  await expect.poll(() => backgroundOf(frame)).toBe("rgb(255, 255, 255)");
});

test("the display mode changes by the switch, at the app's request and by Escape", async () => {
  const { page, frame } = await openFixture("generate_tests");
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
  const { url, page, frame, log } = await openFixture("showWithRenderData");
  await textIn(frame.locator("dl")).toContain("Demo workspace");
  await page.goto(`${url}/#fixtures?name=showWithPreferredSize`);
  await expect.poll(() => page.locator("iframe").boundingBox()).toMatchObject({ width: 400, height: 300 });
  await page.goto(`${url}/#fixtures?name=showAsyncToolCall`);
  await press(frame, "Call get_status");
  await textIn(frame.locator("main")).toMatch(/Acknowledged.*Answered.*structuredContent/s);
  await textIn(log).toContain("ui-message-response");
});

test("a page without the shared style sheet is not cut short, and one of 100vh stops growing", async () => {
  const scripts = {
    html: '<script src="../_shared/mcp-ui.js"></script>',
    app: '<p id="status"></p><script src="../_shared/bridge.js"></script><script>bridge.start("a", () => {})</script>',
  };
  const bodies = { plain: "<body>", tall: '<body style="min-height: 100vh; padding: 20px">' };
  const files = Object.entries(scripts).flatMap(([type, script]) =>
    Object.entries(bodies).flatMap(([name, body]) => [
      [`ui/${name}_${type}/fixture.yaml`, `description: A page.\nresource: { type: ${type}, file: page.html }\n`],
      [`ui/${name}_${type}/page.html`, `<!doctype html>${body}<h1>Title</h1><p>Text</p>${script}`],
    ]),
  );
  const { url } = await mockFor({ responses: [folderOf(Object.fromEntries(files))] });
  const page = await open(url);
  // A page that grows without end does so at every drawing.
  const measure = () =>
    page
      .frameLocator("iframe")
      .locator("html")
      .evaluate(async (html) => {
        const before = innerHeight;
        for (let count = 0; count < 20; count++) await new Promise(requestAnimationFrame);
        return { height: innerHeight, grew: innerHeight - before, hidden: html.scrollHeight - innerHeight };
      });
  for (const type of Object.keys(scripts)) {
    await page.goto(`${url}/#fixtures?name=plain_${type}`);
    await page.getByTitle(`plain_${type}`).waitFor();
    await expect.poll(measure).toSatisfy(({ height, hidden }) => height < 300 && hidden === 0);
    await page.goto(`${url}/#fixtures?name=tall_${type}`);
    await page.getByTitle(`tall_${type}`).waitFor();
    await expect.poll(measure).toSatisfy(({ height, grew }) => height > 360 && height < 600 && grew === 0);
  }
});

test("every fixture opens: in a frame, or as its source, address or result", { timeout: 180_000 }, async () => {
  const { url, page } = await openFixture("");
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
  const { page } = await openFixture("showSimpleHtm");
  await textIn(region(page, "The chosen fixture")).toContain('Did you mean "showSimpleHtml"?');
});

test("AppBridge loads only when an MCP App is shown", async () => {
  const { url, page, log } = await openFixture("showSimpleHtml");
  const scripts = () =>
    page.evaluate(() => performance.getEntriesByType("resource").filter(({ name }) => name.endsWith(".js")).length);
  await textIn(log).toContain("ui-lifecycle-iframe-ready");
  expect(await scripts()).toBe(0);
  expect(await (await fetch(url)).text()).not.toContain("ui/initialize");
  await page.goto(`${url}/#fixtures?name=showNestedFrame`);
  await textIn(log).toContain("tool-result");
  expect(await scripts()).toBe(1);
});
