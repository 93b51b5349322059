import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { filesOf } from "../../test/docs/pages.js";
import { ROOT } from "../../test/support/files.js";
import { copyCheckout, expectToServe, install, sh } from "./install.js";
import { expectJestToPass, expectVitestToPass, userTests } from "./runners.js";

const scratch = mkdtempSync(join(tmpdir(), "agui-mock-package-"));
const [copy, tarball, packed] = ["copy", "agui-mock.tgz", "project"].map((name) => join(scratch, name));
const tool = (name) => join(ROOT, name === "tsc" ? "" : "e2e", "node_modules/.bin", name);

beforeAll(async () => {
  await copyCheckout(copy);
  // The copy takes this checkout's build, and git-url.test.ts proves that `prepare` makes one.
  cpSync(join(ROOT, "dist"), join(copy, "dist"), { recursive: true });
  await sh(copy, "npm", "pkg", "delete", "scripts.prepare");
  renameSync(join(copy, (await sh(copy, "npm", "pack", "--silent")).trim().split("\n").at(-1)), tarball);
  await install(packed, tarball);
});
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

test("installed from npm pack, it serves", () => expectToServe(packed));

test("every link in the installed manual leads to an installed file", () => {
  const installed = join(packed, "node_modules/agui-mock");
  const pages = readdirSync(installed, { recursive: true }).filter((path) =>
    /^(?!node_modules|.*responses).*\.md$/.test(path),
  );
  const links = pages.flatMap((page) =>
    Array.from(readFileSync(join(installed, page), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g), ([, path]) =>
      join(dirname(page), path),
    ),
  );
  expect(links.length).toBeGreaterThan(150);
  expect(links.filter((path) => !existsSync(join(installed, path)))).toEqual([]);
});

test("it loads by require and by import", async () => {
  const script = `Promise.all(["agui-mock", "agui-mock/browser"].flatMap((name) => [require(name), import(name)]))
    .then((modules) => console.log(modules.map((exports) => Object.keys(exports).sort()).join("\\n")))`;
  const [node, browser] = ["defineScenario,mockMiddleware,startMock\n", "createMock,defineScenario\n"];
  expect(await sh(packed, process.execPath, "-e", script)).toBe(node + node + browser + browser);
});

test("its types take a right scenario and reject a wrong one", async () => {
  const source = `
    import { defineScenario, startMock } from "agui-mock";
    import { createMock } from "agui-mock/browser";
    const right = defineScenario({ steps: [{ step: "a", steps: [{ text: "Hi" }, { tool: "t", args: { a: 1 } }] }] });
    export const url: Promise<string> = startMock({ scenarios: { right, md: "Hi" } }).then((mock) => mock.url);
    export const standIn: typeof fetch = createMock({ speed: "instant" }).fetch;
    defineScenario({ steps: [{ step: "a", steps: [{ txt: "Hi" }] }] });
    defineScenario({ steps: [{ text: 5 }] });`;
  for (const name of ["use.mts", "use.cts"]) writeFileSync(join(packed, name), source);
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--types", "node", "--pretty", "false"];
  const types = ["--typeRoots", join(ROOT, "node_modules/@types")];
  const { stdout } = await sh(packed, tool("tsc"), ...flags, ...types, "use.mts", "use.cts").catch((error) => error);
  expect(stdout.match(/^\S+?\(\d+/gm), stdout).toEqual(["use.cts(7", "use.cts(8", "use.mts(7", "use.mts(8"]);
});

test("publint finds nothing", async () => {
  expect(await sh(scratch, tool("publint"), "run", tarball, "--strict", "--level", "warning")).toContain("All good");
});

test("attw finds nothing", { timeout: 300_000 }, async () => {
  expect(await sh(scratch, tool("attw"), tarball, "--no-definitely-typed")).toContain("No problems found");
});

const LONG = { timeout: 300_000 };
const IMPORTS = `
  import { createRequire } from "node:module";
  const require = createRequire(import.meta.url);
  const { checkServer, checkBrowserEntry } = require("./checks.cjs");`;

test.each(["jsdom", "happy-dom"])("it works in Vitest with %s", LONG, (environment) => {
  const source = `import * as server from "agui-mock";
    import * as browser from "agui-mock/browser";
    ${IMPORTS}
    test("there is a page", () => expect(document.body.tagName).toBe("BODY"));
    checkServer(server);
    checkBrowserEntry(browser, vi);`;
  const config = `export default { test: { environment: "${environment}" } };`;
  return expectVitestToPass(
    userTests(packed, environment, { "vitest.config.mjs": config, "page.test.mjs": source }),
    1,
  );
});

test("a server keeps real time under Vitest's fake timers, installed before or after the import", LONG, () => {
  const files = {
    "after.test.mjs": `import * as server from "agui-mock"; ${IMPORTS}
      vi.useFakeTimers({ now: 0 });
      checkServer(server);`,
    "before.test.mjs": `${IMPORTS}
      vi.useFakeTimers({ now: 0 });
      checkServer(await import("agui-mock"));`,
    "before-require.test.mjs": `${IMPORTS}
      vi.useFakeTimers({ now: 0 });
      checkServer(require("agui-mock"));`,
  };
  return expectVitestToPass(userTests(packed, "fake-timers", files), 3);
});

test("a server keeps real time under Jest's fake timers, installed before or after the import", LONG, () => {
  const [load, fake] = ['const server = require("agui-mock");', "jest.useFakeTimers({ now: 0 });"];
  const check = 'require("./checks.cjs").checkServer(server);';
  const files = { "after.test.js": load + fake + check, "before.test.js": fake + load + check };
  return expectJestToPass(userTests(packed, "jest-timers", files), 2);
});

test("the manual's recipes for Vitest and for Jest with jsdom work", LONG, async () => {
  const { "timers.test.mjs": timers, "jest.config.js": config, "chat.test.js": chat } = filesOf("docs/browser.md");
  await expectVitestToPass(userTests(packed, "vitest-recipe", { "timers.test.mjs": timers }), 1);
  const check = `const { checkServer, checkBrowserEntry } = require("./checks.cjs");
    checkServer(require("agui-mock"));
    checkBrowserEntry(require("agui-mock/browser"), jest);`;
  const files = { "jest.config.js": config, "chat.test.js": chat, "more.test.js": check };
  await expectJestToPass(userTests(packed, "jest-recipe", files), 2);
});
