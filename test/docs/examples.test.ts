import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { ROOT } from "../support/files.js";
import { ask, mockFor, post, runInput, textOf } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { blocksOf, PAGES, read } from "./pages.js";

test.each([
  ["README.md", /TEXT_MESSAGE_CHUNK.*RUN_FINISHED/s],
  ["docs/routes.md", /"searching".*"threadId":"c1".*get_weather/s],
  ["docs/faults.md", /429 Too Many Requests/],
  ["docs/testing-a-ui.md", /^\{"faults":"drop"\}$/],
  ["docs/other-runners.md", /get_weather.*"faults":\["split"\]/s],
])("the curl lines in %s work", async (page, expected) => {
  const { url } = await mockFor();
  const lines = blocksOf(page).flatMap(({ code }) => (code.startsWith("curl") ? [code] : []));
  const { stdout } = await promisify(execFile)("sh", ["-ec", lines.join("").replaceAll("http://localhost:3000", url)]);
  expect(stdout).toMatch(expected);
});

test("every line of the tester's checklist is understood", async () => {
  const mock = await mockFor({ faults: "instant" });
  const prompts = Array.from(read("docs/testing-a-ui.md").matchAll(/^\| `(.*?)` \|/gm), ([, prompt]) => prompt);
  const replies = prompts.map((prompt) => raw(`${mock.url}/agent`, { body: runInput(prompt) }));
  await (await mock.paused({ timeout: 30_000 })).resume();
  await Promise.all(replies);
  expect(mock.runs().length).toBeGreaterThan(20);
  expect(mock.runs().filter(({ prompt, scenario }) => prompt.includes("#") || scenario === "bad-trigger")).toEqual([]);
});

test("the control requests that another runner makes hold a run and release it", async () => {
  const mock = await mockFor();
  const control = (method, path, body?) => post(`${mock.url}/__mock/${path}`, body, { method });
  await ask(mock, "An earlier test's question");
  await control("DELETE", "runs");
  await control("PUT", "next", { scenario: "markdown", faults: "pause" });
  const answer = ask(mock, "How do I retry?");
  await mock.paused({ timeout: 30_000 });
  const [run] = await (await control("GET", "runs")).json();
  // The Cypress recipe looks for these two texts.
  const texts = read("docs/other-runners.md").matchAll(/cy\.contains\("(.*)"\)/g);
  const [early, late] = Array.from(texts, ([, text]) => text);
  expect(textOf(run.events)).toContain(early);
  expect(textOf(run.events)).not.toContain(late);
  await control("POST", `runs/${run.id}/resume`);
  expect(textOf(await answer)).toContain(late);
});

test("the README names the Node versions that package.json allows", () => {
  const versions = JSON.parse(read("package.json")).engines.node.match(/\d+\.\d+/g);
  expect(/It needs Node (.*?), and no LLM/s.exec(read("README.md"))[1].match(/\d+\.\d+/g)).toEqual(versions);
});

test("a block that names a file of an example project is a part of that file", () => {
  const excerpts = PAGES.flatMap(blocksOf).filter(({ file }) => file?.startsWith("examples/"));
  const squeezed = (text) => text.replace(/\s+/g, " ").trim();
  expect(excerpts.length).toBeGreaterThan(0);
  for (const { file, code } of excerpts) {
    for (const part of code.split("\n\n")) expect(squeezed(read(file)), file).toContain(squeezed(part));
  }
});

test("every link leads to a file, and to a heading in it", () => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  for (const page of PAGES) {
    for (const [link, path, anchor] of read(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)) {
      const target = path ? join(dirname(page), path) : page;
      expect(existsSync(join(ROOT, target)), `${page} ${link}`).toBe(true);
      if (!anchor) continue;
      expect(
        Array.from(read(target).matchAll(/^#+ (.*)/gm), ([, heading]) => slug(heading)),
        page,
      ).toContain(anchor);
    }
  }
});
