import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { ROOT } from "../support/files.js";

const EXPORTS = {
  "agui-mock": ["defineScenario", "mockMiddleware", "startMock"],
  "agui-mock/browser": ["createMock", "defineScenario"],
  "agui-mock/playwright": ["expect", "test"],
};

/** Inside the checkout, the package's own name resolves through its `exports`. */
function node(...args) {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

test.each(Object.entries(EXPORTS))("%s keeps its functions, by import and by require", (entry, names) => {
  const print = "(all) => console.log(Object.keys(all).filter((name) => typeof all[name] === 'function').join(' '))";
  for (const load of [`import("${entry}")`, `Promise.resolve(require("${entry}"))`]) {
    const found = node("-e", `${load}.then(${print})`);
    expect(found.trim().split(" ")).toEqual(expect.arrayContaining(names));
  }
});

test("the JSON files can be required", () => {
  expect(node("-p", 'require("agui-mock/package.json").name')).toBe("agui-mock\n");
  expect(node("-p", 'JSON.stringify(require("agui-mock/scenario.schema.json"))')).toContain('"steps"');
});

test("a program written against the released types compiles", () => {
  expect(node("node_modules/typescript/bin/tsc", "-p", "test/released/program")).toBe("");
});
