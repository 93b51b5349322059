import { execFileSync } from "node:child_process";
import { existsSync, linkSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { resultOf } from "../../src/features/audit/report/report.js";
import { prepareFiles, writeFiles } from "../../src/features/audit/write-files.js";
import { prepareJunit } from "../../src/node/junit.js";
import { run, say, sse } from "../check/streams.js";
import { cli } from "../support/cli.js";
import { folderOf } from "../support/files.js";

const REPORT = {
  url: "http://localhost:5173",
  heldBack: [],
  checks: [resultOf("stop", [{ name: "Stop in mid-run", verdict: "fail", message: "It goes on.", byHand: "Hello" }])],
};
const junit = (...suites) =>
  `<?xml version="1.0" encoding="UTF-8"?>\n<testsuites>\n${suites.join("\n")}\n</testsuites>\n`;
const suite = (name, classname) =>
  `  <testsuite name="${name}" tests="1">\n    <testcase classname="${classname}" name="a"></testcase>\n  </testsuite>`;

function auditInto(options) {
  prepareFiles(options);
  writeFiles({ report: REPORT, texts: [], evidence: new Map(), states: [] }, options);
}

test.each([
  ["check", "a.sse"],
  ["diff", "a.sse", "a.sse"],
  ["audit", "http://localhost:5173"],
])("%s --junit does not replace a project's XML file", async (...args) => {
  const cwd = folderOf({ "a.sse": sse(run(say("m", "Hello"))), "pom.xml": "<project/>" });
  expect(await cli([...args, "--junit", "pom.xml"], { cwd })).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/"pom.xml" cannot be written.*Give --junit another path/),
  });
  expect(readFileSync(join(cwd, "pom.xml"), "utf8")).toBe("<project/>");
});

test.each([
  ["package.json", '{"name": "agui-mock audit"}'],
  ["another tool's report", junit(suite("unit", "cart"))],
  ["another tool's report with no tests", junit('  <testsuite name="unit" tests="0"></testsuite>')],
  ["a report that was merged with ours", junit(suite("agui-mock check", "agui-mock check"), suite("unit", "cart"))],
])("--junit leaves %s as it is", (_, content) => {
  const file = join(folderOf({ file: content }), "file");
  expect(() => prepareJunit(file)).toThrow("is not an earlier JUnit report of agui-mock");
  expect(readFileSync(file, "utf8")).toBe(content);
});

test.each([
  ["check", junit(suite("agui-mock check", "agui-mock check"))],
  ["diff", junit('  <testsuite name="agui-mock diff" tests="0">\n  </testsuite>')],
  ["audit", junit(suite("http://localhost:5173", "agui-mock audit"))],
])("--junit empties an earlier report of %s", (_, content) => {
  const file = join(folderOf({ file: content }), "file");
  prepareJunit(file);
  expect(readFileSync(file, "utf8")).toBe("");
});

test.each([
  ["index.html", "<p>Mine"],
  ["report.json", '{"url": "https://shop.test", "checks": [{"name": "uptime"}]}'],
  ["could-not-drive.jpg", "A photo"],
])("--out leaves a user's own %s as it is", (name, content) => {
  const out = folderOf({ [name]: content });
  expect(() => auditInto({ out })).toThrow(new RegExp(`${name}" cannot be written.*Give --out another path`));
  expect(readFileSync(join(out, name), "utf8")).toBe(content);
});

test.each([
  ["its own path", (path) => path],
  ["another spelling", (path) => path.replace("report.json", "../out/./report.json")],
  ["a symbolic link", (path, link) => symlinkSync(path, link) ?? link],
  ["a hard link", (path, link) => linkSync(path, link) ?? link],
])("a baseline is not written when it is report.json by %s", (_, nameOf) => {
  const earlier = JSON.stringify({ ...REPORT, url: "http://localhost:4173" });
  const cwd = folderOf({ "out/report.json": earlier });
  const baseline = nameOf(join(cwd, "out/report.json"), join(cwd, "link.json"));
  for (const _ of [1, 2]) auditInto({ out: join(cwd, "out"), baseline });
  expect(readFileSync(baseline, "utf8")).toBe(earlier);
  expect(JSON.parse(readFileSync(join(cwd, "out/report.new.json"), "utf8"))).toEqual(REPORT);
});

test("git ignores the report's folder, but not a file that the user adds to it", () => {
  const cwd = folderOf();
  const git = (...args) => execFileSync("git", args, { cwd, encoding: "utf8", stdio: "pipe" });
  git("init");
  for (const _ of [1, 2]) auditInto({ out: join(cwd, "out") });
  expect(git("status", "--porcelain")).toBe("");
  writeFileSync(join(cwd, "out/notes.md"), "Mine");
  expect(git("status", "--porcelain", "-uall")).toBe("?? out/notes.md\n");
});

test("a folder with a user's files gets no .gitignore", () => {
  const out = folderOf({ "notes.md": "Mine" });
  auditInto({ out });
  expect([existsSync(join(out, "index.html")), existsSync(join(out, ".gitignore"))]).toEqual([true, false]);
});
