import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { serving } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { listening } from "../../test/support/listening.js";
import { ask, mockFor } from "../../test/support/mock.js";
import { copied, open, pick, press, region, rows, send, TEAM_HOST, textIn } from "./browser.js";

const MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)>";

test("markup in a scenario, a prompt or an event stays text in every view", async () => {
  const steps = [
    { step: MARKUP },
    { reasoning: MARKUP },
    { tool: MARKUP, args: { [MARKUP]: MARKUP }, result: MARKUP },
    { custom: MARKUP, value: MARKUP },
    { state: { note: MARKUP } },
    { text: `${MARKUP}\n\nInline ${MARKUP}\n\n| ${MARKUP} |\n|---|\n| &lt;img src=x&gt; |` },
    { error: { message: MARKUP, code: MARKUP } },
  ];
  const { url } = await mockFor({
    scenarios: { markup: { description: MARKUP, example: `#markup ${MARKUP}`, steps } },
  });
  const page = await open(url);
  async function isText(locator) {
    await textIn(locator).toContain(MARKUP);
    expect(await page.locator("body :is(script, img)").count()).toBe(0);
  }
  const card = page.getByRole("article", { name: "markup" });
  await isText(card);
  await card.getByRole("link").press("Enter");
  await press(page, "Send");
  await textIn(region(page, "Conversation")).toContain("RUN_ERROR");
  await isText(region(page, "Conversation").getByRole("table"));
  await isText(rows(page, "Events"));
  await page.getByRole("link", { name: "Live runs" }).press("Enter");
  await isText(rows(page, "Runs"));
  for (const tab of ["Conversation", "Request"]) {
    await pick(page, tab);
    await isText(region(page, tab));
  }
});

test("only web and mail addresses become links, and no image is fetched", async () => {
  const links =
    "[a](javascript:alert(1)) [b](data:text/html,x) [c](/__mock/runs) [d](&#106;avascript:alert(1)) [e](https://example.com/?a=1&amp;b=2) <mailto:a@example.com> ![f](https://example.com/f.png) End.";
  const page = await open(`${(await mockFor({ scenarios: { links } })).url}/#try`);
  await send(page, "links");
  const chat = region(page, "Conversation");
  await textIn(chat).toContain("a b c d e mailto:a@example.com [image: f] End.");
  expect(await chat.locator("a").evaluateAll((all) => all.map(({ href }) => href))).toEqual([
    "https://example.com/?a=1&b=2",
    "mailto:a@example.com",
    "https://example.com/f.png",
  ]);
});

test("the page's policy stops an inline script, and another site's frame", async () => {
  const { url } = await mockFor();
  const { port } = await listening((_, response) =>
    response.setHeader("content-type", "text/html").end(`<iframe src="${url}"></iframe>`),
  );
  const page = await (await open(url)).context().browser().newPage();
  onTestFinished(() => page.close());
  await page.goto(url);
  await expect(page.addScriptTag({ content: "window.ran = true" })).rejects.toThrow("Content Security Policy");
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.goto(`http://127.0.0.1:${port}`);
  expect((await refusal).type()).toBe("error");
});

test("a fixture cannot read the journal or the console, framed or at its own URL", async () => {
  const folder = folderOf({
    "ui/curious/fixture.yaml": "description: Looks around.\nresource: { type: html, file: page.html }\n",
    "ui/curious/page.html": `<p></p><script type="module">
      const seen = [origin];
      for (const path of ["runs", "console/overview"]) seen.push((await fetch("/__mock/" + path)).status);
      try { if (parent !== window) seen.push(parent.document.title) } catch (error) { seen.push(error.name) }
      document.querySelector("p").textContent = seen.join(" ");
    </script>`,
  });
  const { url } = await mockFor({ responses: [folder] });
  const page = await open(`${url}/#fixtures?name=curious`);
  await textIn(page.frameLocator("iframe").locator("p")).toBe("null 403 403 SecurityError");
  await page.goto(`${url}/ui/curious`);
  await textIn(page.locator("p")).toBe("null 403 403");
});

test("under a name that is not allowed, the page shows no data and names the flag", async () => {
  const mock = await mockFor();
  await ask(mock, "A private question");
  const page = await open(`${mock.url.replace("localhost", TEAM_HOST)}/#runs`);
  await textIn(page.getByRole("alert")).toMatch(new RegExp(`HTTP 403.*--allow-host ${TEAM_HOST}`));
  expect(await page.content()).not.toContain("A private question");
});

test("with --allow-host it works on plain HTTP, clipboard included", async () => {
  const { url } = await serving(["--port", "0", "--speed", "instant", "--allow-host", TEAM_HOST]);
  const page = await open(`${url.replace("localhost", TEAM_HOST)}/#try`);
  await send(page, "weather", "pause");
  await press(page, "Resume");
  await textIn(rows(page, "Events")).toContain("RUN_FINISHED");
  expect(await page.evaluate("isSecureContext")).toBe(false);
  expect(await copied(page, page, "Copy link")).toBe(page.url());
});

test("behind a proxy that changes Host, a refused control names the cure", async () => {
  const { url } = await mockFor();
  const { port } = await listening((from, to) => {
    const options = { method: from.method, headers: { ...from.headers, host: "localhost" } };
    const onward = request(url + from.url, options, (reply) =>
      reply.pipe(to.writeHead(reply.statusCode, reply.headers)),
    );
    from.pipe(onward.on("error", () => to.destroy()));
  });
  const page = await open(`http://${TEAM_HOST}:${port}`);
  await press(page.getByRole("article", { name: "weather" }), "Apply to next run");
  await textIn(page.getByRole("status")).toContain(`--allow-origin http://${TEAM_HOST}:${port}`);
});
