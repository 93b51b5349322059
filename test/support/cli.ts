import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { folderOf, ROOT } from "./files.js";

export const BIN = join(ROOT, "bin/agui-mock.js");

/** The built program, in an empty folder and without this shell's settings. It ends with the test. */
function launch(args, { cwd = folderOf(), env = {}, program = BIN } = {}) {
  const { PATH, SystemRoot } = process.env;
  const child = spawn(process.execPath, [program, ...args], { cwd, env: { PATH, SystemRoot, ...env } });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const exited = once(child, "close").then(([code]) => ({ code, ...output }));
  onTestFinished(async () => {
    child.kill();
    await exited;
    expect(output.stderr, "a warning from Node").not.toMatch(/^\(node:\d+\) /m);
  });
  return { child, output, exited };
}

/** Runs a command to its end: `{code, stdout, stderr}`. */
export function cli(args, { input = "", ...options } = {}) {
  const { child, exited } = launch(args, options);
  child.stdin.on("error", () => {}).end(input);
  return exited;
}

/** Starts a command that serves, and resolves once it has printed its URL. `output` keeps growing. */
export function serving(args, options?) {
  const running = launch(args, options);
  return new Promise((resolve, reject) => {
    running.child.stdout.on("data", () => {
      const url = /http:\/\/[^\s"]+(?=[\s"])/.exec(running.output.stdout)?.[0];
      if (url) resolve({ ...running, url });
    });
    running.exited.then(({ code, stderr }) => reject(new Error(`It exited with ${code}: ${stderr}`)));
  });
}
