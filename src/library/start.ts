import * as z from "zod";
import { fields } from "../core/data/validation.js";
import type { Controls } from "../core/engine/controls.js";
import { checkOptions } from "../core/engine/options.js";
import { createApp } from "../server/app.js";
import { listen } from "../server/listen.js";
import { load, NODE_OPTIONS } from "./load.js";
import type { NodeOptions } from "./options.js";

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
  checkOptions(Options, options);
  const mock = load(options);
  const app = createApp(mock, { origins: [], hosts: [] });
  const listener = await listen(app, options.port ?? 0, options.host).catch(async (error: unknown) => {
    await mock.close();
    throw error;
  });
  return {
    url: listener.url,
    runs: mock.runs,
    paused: mock.paused,
    async close() {
      await Promise.all([listener.close(), mock.close()]);
    },
  };
}
