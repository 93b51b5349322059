import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, serving } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { eventsOf, mockFor, post, runInput, textOf } from "../support/mock.js";
import { codeIn, filesOf } from "./pages.js";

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

/** The arguments of each command on a page, aimed at the test's own backend. */
function commandsIn(page, url = "") {
  const lines = codeIn(page, "sh").join("").replaceAll("http://localhost:8000", url).trim().split("\n");
  return lines.map((line) => line.split(" ").slice(2));
}

test.each(["README.md", "docs/scenarios.md"])(
  "the scenarios in %s load, and their examples pick them",
  async (page) => {
    const cwd = projectOf(page);
    expect((await cli(["run", "What is your pricing?"], { cwd })).stdout).toContain("$12 a seat");
    expect(await cli(["run", "--all"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  },
);

test("the files, commands and test in SKILL.md work", async () => {
  const cwd = projectOf("SKILL.md");
  for (const args of commandsIn("SKILL.md")) expect(await cli(args, { cwd })).toMatchObject({ code: 0, stderr: "" });
  expect((await cli([], { cwd, program: "chat.test.mjs" })).stdout).toMatch(/pass 1/);
});

test("the answer widget's stories reach their states", async () => {
  const play = `
    import { createServer } from "vite";
    const vite = await createServer({ logLevel: "silent", server: { middlewareMode: true, ws: false } });
    const play = async ([name, { mock, questions }]) => {
      let conversationId;
      for (const q of questions) {
        const route = "/orgs/a/agents/b/" + (conversationId ? "follow-up" : "answer");
        const reply = await mock.fetch(route, { method: "POST", body: JSON.stringify({ q, conversationId }) });
        await (name === "Thinking" ? mock.paused() : reply.text());
        conversationId = mock.runs()[0].threadId;
      }
      return [name, JSON.stringify(mock.runs().at(-1).events)];
    };
    const stories = Object.entries(await vite.ssrLoadModule("/states.js"));
    console.log(JSON.stringify(Object.fromEntries(await Promise.all(stories.map(play)))));
    process.exit();`;
  const { stdout } = await cli([], {
    cwd: projectOf("docs/answer-widget.md", { "play.mjs": play }),
    program: "play.mjs",
  });
  expect(JSON.parse(stdout)).toEqual({
    Thinking: expect.stringMatching(/"STEP_STARTED","stepName":"thinking"[^{]*$/),
    WithSources: expect.stringContaining('"clickUri":"https://example.com/sso"'),
    FollowedUp: expect.stringContaining("twenty"),
    FollowUpsOff: expect.stringContaining('"followUpEnabled":false'),
    NoAnswer: expect.stringContaining("NOT_ANSWERED"),
    Failed: expect.stringContaining("RUN_ERROR"),
    AtTurnLimit: expect.stringContaining("SSE_TURN_LIMIT_REACHED"),
  });
});

test("the answer widget's commands pass a backend that keeps its contract, and fail one that does not", async () => {
  const cwd = projectOf("docs/answer-widget.md");
  const codesWith = async (responses) => {
    const { url } = await mockFor({ responses });
    const results = await Promise.all(commandsIn("docs/answer-widget.md", url).map((args) => cli(args, { cwd })));
    return results.map(({ code }) => code);
  };
  expect(await codesWith(join(cwd, "responses"))).toEqual([0, 0, 0]);
  expect(await codesWith([])).toEqual([0, 0, 1]);
});

test("the threads on their page are listed by its stubs", async () => {
  const { url } = await mockFor({ responses: join(projectOf("docs/threads.md"), "responses") });
  const get = async (path) => (await fetch(url + path)).json();
  expect((await get("/api/chats")).items.map(({ id }) => id)).toEqual(["long", "waiting", "paris"]);
  expect((await get("/api/chats/paris")).history.at(-1).content).toBe("You're **welcome**.");
});

test("with the file on the upstream's page, one agent is mocked and the other is real", async () => {
  const backend = await mockFor({ scenarios: { default: "Real" } });
  const [args] = commandsIn("docs/upstream.md", backend.url);
  const { url } = await serving([...args, "--port", "0", "--speed", "instant"], { cwd: projectOf("docs/upstream.md") });
  const answerOf = async (agent) => textOf(await eventsOf(post(`${url}/orgs/a/agents/${agent}/answer`, { q: "Hi" })));
  expect([await answerOf("billing"), await answerOf("sales")]).toEqual(["Your next invoice is due on 1 May.", "Real"]);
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
    stdout: expect.stringMatching(/pass 2/),
  });
  expect((await cli([], { cwd, program: "check.mjs" })).stdout.match(/RUN_ERROR/g)).toHaveLength(2);
});
