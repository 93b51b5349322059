import { execFile } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { ask, mockFor, post, runInput, textOf } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { blocksOf, filesOf, PAGES, read } from "./pages.js";

/** A project with a page's files, in which the package and what the examples import are installed. */
function projectOf(page, more = {}) {
  const cwd = folderOf({ ...filesOf(page), ...more });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/agui-mock"), "junction");
  for (const name of ["@ag-ui", "express", "vite"]) {
    symlinkSync(join(ROOT, "node_modules", name), join(cwd, "node_modules", name), "junction");
  }
  return cwd;
}

test.each([
  ["README.md", /TEXT_MESSAGE_CHUNK.*RUN_FINISHED/s],
  ["docs/routes.md", /get_weather.*"searching".*"threadId":"c1"/s],
  ["docs/faults.md", /429 Too Many Requests/],
  ["docs/testing-a-ui.md", /^\{"faults":"drop"\}$/],
  ["docs/other-runners.md", /get_weather.*"faults":\["split"\]/s],
])("the curl lines in %s work", async (page, expected) => {
  const { url } = await mockFor();
  const lines = blocksOf(page).flatMap(({ code }) => (code.startsWith("curl") ? [code] : []));
  const { stdout } = await promisify(execFile)("sh", ["-ec", lines.join("").replaceAll("http://localhost:3000", url)]);
  expect(stdout).toMatch(expected);
});

test.each(["README.md", "docs/scenarios.md"])(
  "the scenarios in %s load, and their examples pick them",
  async (page) => {
    const cwd = projectOf(page);
    expect((await cli(["run", "What is your pricing?"], { cwd })).stdout).toContain("$12 a seat");
    expect(await cli(["run", "--all"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  },
);

test("every line of the tester's checklist is understood", async () => {
  const mock = await mockFor({ faults: "instant" });
  const prompts = Array.from(read("docs/testing-a-ui.md").matchAll(/^\| `(.*?)` \|/gm), ([, prompt]) => prompt);
  const replies = prompts.map((prompt) => raw(`${mock.url}/agent`, { body: runInput(prompt) }));
  await (await mock.paused({ timeout: 30_000 })).resume();
  await Promise.all(replies);
  expect(mock.runs().length).toBeGreaterThan(20);
  expect(mock.runs().filter(({ prompt, scenario }) => prompt.includes("#") || scenario === "bad-trigger")).toEqual([]);
});

test("the examples for Node work", async () => {
  const check = `
    import { once } from "node:events";
    import { createServer } from "vite";
    import { app } from "./app.mjs";
    const express = app.listen(0, "127.0.0.1");
    await once(express, "listening");
    const vite = await (await createServer({ logLevel: "silent", server: { host: "127.0.0.1", port: 0 } })).listen();
    for (const server of [express, vite.httpServer]) {
      const body = ${JSON.stringify(JSON.stringify(runInput("error")))};
      const response = await fetch("http://127.0.0.1:" + server.address().port + "/api/chat", { method: "POST", body });
      console.log(await response.text());
    }
    process.exit();`;
  const cwd = projectOf("docs/node.md", { "check.mjs": check });
  expect(await cli([], { cwd, program: "chat.test.mjs" })).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/pass 1/),
  });
  expect((await cli([], { cwd, program: "check.mjs" })).stdout.match(/RUN_ERROR/g)).toHaveLength(2);
});

test("the requests of the Cypress recipe hold a run and release it", async () => {
  const mock = await mockFor();
  let [queue, answer] = [Promise.resolve(), undefined];
  const command = (work) => {
    queue = queue.then(work);
    return { then: (callback) => command((subject) => callback(subject).work()), work };
  };
  const request = async (method, url, body) => {
    const response = await post(url, body, { method });
    expect(response.ok, url).toBe(true);
    return { body: await response.json().catch(() => {}) };
  };
  let isQueueing = true;
  const cy = {
    request(...args) {
      const work = () => request(...(args.length === 1 ? ["GET", ...args] : args));
      return isQueueing ? command(work) : { work };
    },
    visit() {},
    get: () => ({
      type: (keys) =>
        command(() => {
          answer = ask(mock, keys);
        }),
    }),
    contains: (text) => command(() => expect.poll(() => textOf(mock.runs()[0]?.events ?? [])).toContain(text)),
  };
  const [recipe] = Object.values(filesOf("docs/other-runners.md"));
  runInNewContext(recipe.replace("http://localhost:3000", mock.url), { cy, it: (_, body) => body() });
  isQueueing = false;
  await queue;
  expect((await answer).at(-1).type).toBe("RUN_FINISHED");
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
