import { fileURLToPath } from "node:url";
import * as z from "zod";
import { type Controls, createControls } from "../core/engine/controls.js";
import { MOCK_OPTIONS, type MockOptions, settingsOf, stubsOf } from "../core/engine/options.js";
import { type LoadedMock, loadMock } from "../node/load-mock.js";
import { createLog, LOG_LEVELS } from "../node/log.js";

/** The options of every mock that runs in Node. */
export interface NodeOptions extends MockOptions {
  /** Folders of scenarios, which are watched. Default: `./responses`, if it is there. */
  responses?: string | URL | (string | URL)[];
  /** `"info"` prints a line for each run. Default: `"warn"`. */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}

// A URL is known by its shape, because jsdom and Node each have a class of that name.
const Folder = z.union([z.string(), z.custom<URL>((value) => typeof Object(value).href === "string")]);

export const NODE_OPTIONS = {
  ...MOCK_OPTIONS,
  responses: z.union([Folder, z.array(Folder)], "a folder's path, or a list of them").optional(),
  logLevel: z.enum(LOG_LEVELS).optional(),
};

/** A watching mock with its controls, from options that have been checked. */
export function load(options: NodeOptions): LoadedMock & { controls: Controls } {
  const log = createLog(options.logLevel ?? "warn");
  const folders = options.responses === undefined ? undefined : [options.responses].flat();
  const mock = loadMock({
    ...settingsOf(options),
    responses: folders?.map((folder) => (typeof folder === "string" ? folder : fileURLToPath(folder))),
    scenarios: options.scenarios,
    stubs: stubsOf(options.routes),
    log,
  });
  const { controls, close } = createControls(mock.engine, {
    fixtureNames: () => [...mock.store.fixtures.keys()],
    warn: (message) => log("warn", message),
  });
  mock.store.watch();
  return {
    ...mock,
    controls,
    async close() {
      close();
      await mock.close();
    },
  };
}
