import { fileURLToPath } from "node:url";
import * as z from "zod";
import { optionError } from "../core/data/validation.js";
import { type Controls, createControls } from "../core/engine/controls.js";
import { declaredIn, MOCK_OPTIONS, type MockOptions, settingsOf } from "../core/engine/options.js";
import { createUpstream } from "../features/upstream/upstream.js";
import { type LoadedMock, loadMock } from "../node/load-mock.js";
import { createLog, LOG_LEVELS } from "../node/log.js";
import { type Allowed, originIn } from "../server/http/access.js";

/** The options of every mock that runs in Node. */
export interface NodeOptions extends MockOptions {
  /** Folders of scenarios, which are watched. Default: `./responses`, if it is there. */
  responses?: string | URL | (string | URL)[];
  /** A real backend, which gets the runs that your own scenarios do not answer. A server passes other routes on too. */
  upstream?: string;
  /** Origins besides loopback whose pages may use recordings, every thread and the controls. */
  allowOrigins?: string[];
  /** `"info"` prints a line for each run. Default: `"warn"`. */
  logLevel?: "debug" | "info" | "warn" | "error" | "silent";
}

// A URL is known by its shape, because jsdom and Node each have a class of that name.
const Folder = z.union([z.string(), z.custom<URL>((value) => typeof Object(value).href === "string")]);

export const NODE_OPTIONS = {
  ...MOCK_OPTIONS,
  responses: z.union([Folder, z.array(Folder)], "a folder's path, or a list of them").optional(),
  allowOrigins: z
    .array(z.string().refine((text) => originIn(text), "an origin such as https://app.example.com"))
    .optional(),
  upstream: z.string().optional(),
  logLevel: z.enum(LOG_LEVELS).optional(),
};

/** The error leaves the value out, because it may hold a credential. */
function upstreamUrl(text: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw optionError(["options.upstream must be an http or https URL, such as http://localhost:8000."]);
}

/** A watching mock with its controls, from options that have been checked. @internal */
export function load(options: NodeOptions): LoadedMock & { controls: Controls; allowed: Allowed } {
  const log = createLog(options.logLevel ?? "warn");
  const folders = options.responses === undefined ? undefined : [options.responses].flat();
  const mock = loadMock({
    ...settingsOf(options),
    responses: folders?.map((folder) => (typeof folder === "string" ? folder : fileURLToPath(folder))),
    scenarios: options.scenarios,
    ...declaredIn(options, (message) => log("warn", message)),
    upstream: options.upstream === undefined ? undefined : createUpstream({ url: upstreamUrl(options.upstream) }),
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
    allowed: { origins: options.allowOrigins?.flatMap((text) => originIn(text) ?? []) ?? [], hosts: [] },
    async close() {
      close();
      await mock.close();
    },
  };
}
