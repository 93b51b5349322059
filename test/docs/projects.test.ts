import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";
import { runInput } from "../support/mock.js";
import { filesOf } from "./pages.js";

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

test.each(["README.md", "docs/scenarios.md"])(
  "the scenarios in %s load, and their examples pick them",
  async (page) => {
    const cwd = projectOf(page);
    expect((await cli(["run", "What is your pricing?"], { cwd })).stdout).toContain("$12 a seat");
    expect(await cli(["run", "--all"], { cwd })).toMatchObject({ code: 0, stderr: "" });
  },
);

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
