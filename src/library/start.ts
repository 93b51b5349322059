import * as z from "zod";
import { fields } from "../core/data/validation.js";
import type { Controls } from "../core/engine/controls.js";
import { checkOptions } from "../core/engine/options.js";
import type { PageRouter } from "../node/redirect.js";
import { serveMock } from "../server/app.js";
import { load, NODE_OPTIONS, type NodeOptions } from "./load.js";

export interface StartOptions extends NodeOptions {
  /** Default: a free one. */
  port?: number;
  /** Default: 127.0.0.1 and ::1. */
  host?: string;
}

export interface Mock extends Controls {
  /** Such as `http://localhost:49152`, with no slash at the end. */
  url: string;
  /** Stops at once, even with streams open. */
  close(): Promise<void>;
}

const PORT = "a number from 0 to 65535";
const Options = fields({
  ...NODE_OPTIONS,
  port: z.int(PORT).min(0, PORT).max(65_535, PORT).optional(),
  host: z.string().min(1, "an address").optional(),
});

/** Starts a mock server of its own, which shares nothing with any other. */
export async function startMock(options: StartOptions = {}): Promise<Mock> {
  return (await startServer(options)).mock;
}

/** The same, with what a browser test needs in order to send a page's requests to it. @internal */
export async function startServer(options: StartOptions): Promise<{ mock: Mock; router: PageRouter }> {
  checkOptions(Options, options);
  const { port = 0, host } = options;
  const loaded = load(options);
  const listener = await loaded.store
    .loaded()
    .then(() => serveMock(loaded, { port, host, allowed: loaded.allowed }))
    .catch(async (error: unknown) => {
      await loaded.close();
      throw error;
    });
  const close = async (): Promise<void> => void (await Promise.all([listener.close(), loaded.close()]));
  return {
    mock: { url: listener.url, ...loaded.controls, close },
    router: {
      claims: (address) => loaded.engine.parts.router.claims(address),
      trust: (origin) => void (loaded.allowed.origins.includes(origin) || loaded.allowed.origins.push(origin)),
    },
  };
}
