import { onTestFinished } from "vitest";
import { cli } from "../../test/support/cli.js";
import { folderOf } from "../../test/support/files.js";
import { findChromium } from "../support/chromium.js";
import { serveApp } from "./serve-app.js";

/** A whole audit on a busy machine takes minutes. */
export const LONG = { timeout: 900_000 };

export async function appFor(options?) {
  const app = await serveApp(options);
  onTestFinished(app.close);
  return app;
}

/** Runs the command. `checks` has the report's checks by id, and `having` gives the ids with a verdict. */
export async function auditOf(url, flags = [], { cwd = folderOf(), env = {} } = {}) {
  const result = await cli(["audit", url, "--json", ...flags], { cwd, env: { CHROMIUM_PATH: findChromium(), ...env } });
  const { checks: all = [], heldBack = [] } = result.stdout ? JSON.parse(result.stdout) : {};
  return {
    heldBack: heldBack.map(({ request }) => request),
    ...result,
    cwd,
    checks: Object.fromEntries(all.map((check) => [check.id, check])),
    having: (wanted) => all.filter(({ verdict }) => verdict === wanted).map(({ id }) => id),
  };
}
