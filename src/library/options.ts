import type { MockOptions } from "../core/engine/options.js";

/** The options of every mock that runs in Node. */
export interface NodeOptions extends MockOptions {
  /** Folders of scenarios, which are watched. Default: `./responses`, if it is there. */
  responses?: string | URL | (string | URL)[];
  /** `"info"` prints a line for each run. Default: `"warn"`. */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}
