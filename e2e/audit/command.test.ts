import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { filesOf } from "../../test/docs/pages.js";
import { BIN, cli } from "../../test/support/cli.js";
import { folderOf, ROOT } from "../../test/support/files.js";
import { listening } from "../../test/support/listening.js";
import { findChromium } from "../support/chromium.js";
import { appFor, auditOf, LONG } from "./audit-app.js";

async function freePort() {
  const { port, stop } = await listening(() => {});
  await stop();
  return port;
}

test("help lists the checks", async () => {
  expect((await cli(["audit", "--help"])).stdout).toMatch(/--baseline FILE.*cut-shown +A stream with no terminal/s);
});

test("it writes its reports beside other files, and a baseline excuses what it has", LONG, async () => {
  const url = (await appFor()).urlWith("html-as-source");
  const cwd = folderOf({ "audit-report/notes.txt": "mine" });
  const read = (name) => readFileSync(join(cwd, name), "utf8");
  const flags = ["--only", "no-raw-error,drop-shown", "--junit", "ci/audit.xml"];

  const first = await cli(["audit", url, ...flags], { cwd, env: { CHROMIUM_PATH: findChromium() } });
  expect(first).toMatchObject({ code: 1, stderr: expect.stringContaining("[2/2]") });
  expect(first.stdout).toMatch(
    /fail +no-raw-error +The proxy's HTML is shown as source.*1 failed, 0 to review, 1 passed/s,
  );
  expect(read("ci/audit.xml")).toContain('tests="2" failures="1"');
  expect(read("audit-report/index.html").match(/data:image\/jpeg/g)).toHaveLength(2);
  expect(read("audit-report/index.html")).toContain("&#60;b&#62;Try again");

  const baseline = read("audit-report/report.json");
  const second = await auditOf(url, [...flags, "--baseline", "audit-report/report.json"], { cwd });
  expect([second.code, second.checks["no-raw-error"].known]).toEqual([0, true]);
  expect(read("audit-report/report.json")).toBe(baseline);
  expect(JSON.parse(read("audit-report/report.new.json"))).toEqual(JSON.parse(second.stdout));
  expect(read("audit-report/notes.txt")).toBe("mine");
});

test("--only states makes the sheet alone, with the user's own scenarios", LONG, async () => {
  const cwd = folderOf({
    "mine/refund.md": "---\nkeywords: [refund]\nexample: Where is my <refund>?\n---\nOn its way.",
  });
  const { code } = await auditOf((await appFor()).urlWith(), ["--only", "states", "--responses", "mine"], { cwd });
  const html = readFileSync(join(cwd, "audit-report/index.html"), "utf8");
  expect([code, html.match(/data:image\/jpeg/g).length]).toEqual([0, 15]);
  expect(html).toContain("<code>Where is my &#60;refund&#62;? #refund</code>");
  expect(html).toContain("<code>How does this work? #http=429</code>");
});

test("the docs' setup logs in, a stub starts the app, and selectors settle a doubt", LONG, async () => {
  const url = (await appFor()).urlWith("needs-user", "login", "two-boxes", "enter-is-newline");
  const cwd = folderOf({ ...filesOf("docs/audit.md"), "stubs/me.yaml": "routes:\n  GET /api/me: { json: {} }" });
  const selectors = ["--input", ".box", "--send", ".composer button", "--stop", "text=Stop"];
  const flags = ["--setup", "login.mjs", "--responses", "stubs", "--only", "stop", ...selectors];
  const { stderr, having } = await auditOf(url, flags, { cwd, env: { PASSWORD: "made-up" } });
  expect(having("pass"), stderr).toEqual(["stop"]);
});

test("a storage state logs in, --open opens the chat, and a strict policy does not get in the way", LONG, async () => {
  const url = (await appFor({ policy: "default-src 'self'" })).urlWith("login", "launcher", "runs-markup");
  const origins = [{ origin: new URL(url).origin, localStorage: [{ name: "user", value: "yes" }] }];
  const cwd = folderOf({ "state.json": JSON.stringify({ cookies: [], origins }) });
  const flags = ["--storage-state", "state.json", "--open", ".launcher", "--only", "no-script"];
  const { checks } = await auditOf(url, flags, { cwd });
  expect(checks["no-script"]).toMatchObject({ verdict: "review", message: expect.stringMatching(/Policy was off/) });
});

test("with --port, the app's own server calls the mock", LONG, async () => {
  const backendPort = await freePort();
  const url = (await appFor({ backendPort })).urlWith("own-server", "silent-cut");
  const { having } = await auditOf(url, ["--port", `${backendPort}`, "--only", "cut-shown,stop"]);
  expect([having("fail"), having("pass")]).toEqual([["cut-shown"], ["stop"]]);
});

test("a backend that is not the mock gets one message", LONG, async () => {
  const app = await appFor();
  const { code, stderr } = await auditOf(app.urlWith("own-server", "keeps-draft"));
  expect([code, app.received.length]).toEqual([2, 1]);
  expect(stderr).toMatch(/No message reached the mock.*POST \/api\/chat.*--port/);
});

test.each([
  ["login", /asks for a password.*--storage-state/],
  ["no-chat", /No composer was found.*--input.*--open/],
  ["throws", /its script threw: The setting apiBase is missing.*Copy .env.example/s],
  ["two-boxes", /several text boxes.*--input/],
  ["shows-start", /shows only its start. Its last word, [a-z-]+, is missing/],
  ["shows-nothing", /healthy answer, but the page did not show it/],
])("a page with %s exits 2, with a screenshot and no report", LONG, async (name, message) => {
  const { code, stdout, stderr, cwd } = await auditOf((await appFor()).urlWith(name));
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringMatching(message) });
  const exists = (name) => existsSync(join(cwd, "audit-report", name));
  expect([exists("could-not-drive.jpg"), exists("index.html")]).toEqual([true, false]);
});

test.each([
  ["hang", ["--timeout", "20"], /did not respond|hung/],
  ["dialogs", [], /more than 20 dialogs/],
  ["clock", ["--setup", "throws.mjs"], /--setup failed: no such user/],
  ["clock", ["--input", "textarea["], /"textarea\[" is not a selector/],
])("a page with %s and the flags %j exits 2", LONG, async (name, flags, message) => {
  const cwd = folderOf({ "throws.mjs": 'export default () => { throw new Error("no such user"); }' });
  const result = await auditOf((await appFor()).urlWith(name), flags, { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("an address that is down, or a missing browser, exits 2", LONG, async () => {
  const url = `http://localhost:${await freePort()}`;
  expect(await auditOf(url)).toMatchObject({ code: 2, stderr: expect.stringMatching(/did not load.*REFUSED/) });
  expect(await auditOf(url, [], { env: { CHROMIUM_PATH: "/no/chromium" } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("npx playwright install chromium"),
  });
});

test.each([
  [["--only", "erorr-shown"], /Did you mean "error-shown"/],
  [["--timeout", "soon"], /--timeout must be a number of seconds/],
  [["--port", "eighty"], /--port must be a number/],
  [["--baseline", "broken.mjs"], /--baseline "broken.mjs" cannot be read: it is not JSON/],
  [["--baseline", "other.json"], /is not an audit's report: checks is missing/],
  [["--storage-state", "other.json"], /neither cookies nor origins/],
  [["--setup", "broken.mjs"], /--setup "broken.mjs" does not load/],
  [["--setup", "empty.mjs"], /no function as its default export/],
  [["--out", "site"], /index.html" cannot be written: it is not from an audit/],
])("%j is refused", async (flags, message) => {
  const cwd = folderOf({ "broken.mjs": "export {", "empty.mjs": "", "other.json": "{}", "site/index.html": "<p>Mine" });
  const result = await auditOf((await appFor()).urlWith(), flags, { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
});

test("Ctrl-C leaves no browser behind", LONG, async () => {
  // The browser's profile is made in this folder, so its name is in the arguments of each of its processes.
  const TMPDIR = folderOf();
  const env = { ...process.env, TMPDIR, CHROMIUM_PATH: findChromium() };
  const child = spawn(process.execPath, [BIN, "audit", (await appFor()).urlWith()], { cwd: folderOf(), env });
  onTestFinished(() => child.kill());
  const isRunning = () => execFileSync("ps", ["-eww", "-o", "args"], { encoding: "utf8" }).includes(TMPDIR);
  await once(child.stderr, "data");
  expect(isRunning()).toBe(true);
  child.kill("SIGINT");
  expect(await once(child, "exit")).toEqual([130, null]);
  await expect.poll(isRunning).toBe(false);
});

test("in a Playwright test, audit(page) takes the page's login and leaves the page alone", LONG, async () => {
  const url = (await appFor()).urlWith("login", "sends-while-composing");
  const cwd = folderOf({
    "playwright.config.js": `module.exports = { timeout: 0, use: { launchOptions: { executablePath: process.env.CHROMIUM_PATH } } };`,
    "chat.spec.js": `
      const { audit, expect, test } = require("agui-mock/playwright");
      test("audit", async ({ page, mock }) => {
        await page.goto(${JSON.stringify(url)});
        await page.evaluate(() => sessionStorage.setItem("user", "yes"));
        const { checks } = await audit(page, { only: ["ime"] });
        expect(checks).toMatchObject([{ id: "ime", verdict: "fail" }]);
        expect(mock.runs()).toEqual([]);
        await expect(page.getByRole("button", { name: "Log in" })).toBeVisible();
        await expect(audit(page, { imput: "p" })).rejects.toThrow('Did you mean "input"');
      });`,
  });
  mkdirSync(join(cwd, "node_modules"));
  symlinkSync(ROOT, join(cwd, "node_modules/agui-mock"), "junction");
  const program = join(ROOT, "node_modules/@playwright/test/cli.js");
  const { stdout } = await cli(["test"], { cwd, program, env: { CHROMIUM_PATH: findChromium() } });
  expect(stdout).toContain("1 passed");
});
