import { execFile } from "node:child_process";
import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { expect } from "vitest";
import { cli, serving } from "../../test/support/cli.js";
import { ROOT } from "../../test/support/files.js";
import { ask, textOf } from "../../test/support/mock.js";

export const sh = async (cwd, command, ...args) => (await promisify(execFile)(command, args, { cwd })).stdout;

/** A test that builds or edits works on a copy, because other tests are using this checkout. */
export function copyCheckout(to) {
  // A download of the repository has no .git, so the names come from .gitignore and not from git.
  const ignored = readFileSync(join(ROOT, ".gitignore"), "utf8").match(/[^\s/]+/g);
  const isCopied = (path) => ![".git", ...ignored].some((name) => name === basename(path).replace(/.*(?=\.tgz$)/, "*"));
  cpSync(ROOT, to, { recursive: true, filter: isCopied });
}

export async function install(project, source) {
  mkdirSync(join(project, "responses"), { recursive: true });
  writeFileSync(join(project, "package.json"), "{}");
  writeFileSync(join(project, "responses/pricing.md"), "It is free.");
  await sh(project, "npm", "install", source, "--no-audit", "--no-fund", "--prefer-offline");
}

export async function expectToServe(cwd) {
  const installed = { cwd, program: "node_modules/.bin/agui-mock" };
  const mock = await serving(["--port", "0", "--speed", "instant"], installed);
  expect(textOf(await ask(mock, "pricing"))).toBe("It is free.");
  expect(JSON.stringify(await ask(mock, "Show me a form"))).toContain("mcp-ui-resource");
  expect((await fetch(mock.url)).status).toBe(200);
  expect((await cli(["init"], installed)).code).toBe(0);
}
