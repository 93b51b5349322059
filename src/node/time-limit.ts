import { type Context, createContext, Script } from "node:vm";
import { codeOf } from "../core/text/messages.js";
import type { TimeLimit } from "../core/text/patterns.js";

let runner: { script: Script; context: Context } | undefined;

/** A script's timeout is Node's one way to stop a regular expression that is running. */
export const timeLimit: TimeLimit = (work, timeout) => {
  runner ??= { script: new Script("work()"), context: createContext() };
  runner.context.work = work;
  try {
    runner.script.runInContext(runner.context, { timeout });
    return true;
  } catch (error) {
    if (codeOf(error) === "ERR_SCRIPT_EXECUTION_TIMEOUT") return false;
    throw error;
  } finally {
    runner.context.work = undefined;
  }
};
