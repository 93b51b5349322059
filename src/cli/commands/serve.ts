import { codeOf, reasonOf, show, stackOf } from "../../core/text/messages.js";
import type { UpstreamSettings } from "../../features/upstream/upstream.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { createLog, reaches } from "../../node/log.js";
import { serveMock } from "../../server/app.js";
import { type Allowed, isLoopback, originIn } from "../../server/http/access.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { print } from "../command-line/terminal.js";
import { logSettings, mockSettings, setting } from "../settings/index.js";
import { upstreamOf } from "../settings/upstream.js";
import { banner } from "./banner.js";

function allowedOf(cli: CliArgs): Allowed {
  const origins = cli.all("allow-origin").map((text) => {
    const origin = originIn(text);
    if (origin) return origin;
    throw new UsageError(`--allow-origin must be an origin such as https://app.example.com, but is ${show(text)}.`);
  });
  const hosts = cli.all("allow-host").map((text) => {
    const url = /[/*]/.test(text) ? undefined : URL.parse(`http://${text}`);
    if (url) return url.hostname;
    throw new UsageError(`--allow-host must be a name such as mock.example.com, but is ${show(text)}.`);
  });
  return { origins, hosts, saving: cli.has("allow-saving") };
}

function listenFailure(error: unknown, port: number, host: string | undefined): Failure {
  const otherPort = "Choose another with --port, or a free one with --port 0.";
  if (codeOf(error) === "EADDRINUSE") return new Failure(`Port ${port} is already in use. ${otherPort}`);
  if (codeOf(error) === "EACCES") return new Failure(`This user may not listen on port ${port}. ${otherPort}`);
  return new Failure(
    `Cannot listen on ${show(host)}: ${reasonOf(error)}. Give --host (or HOST) an address of this machine.`,
  );
}

async function load(cli: CliArgs, settings: UpstreamSettings | undefined): Promise<LoadedMock> {
  const upstream = settings && (await import("../../features/upstream/upstream.js")).createUpstream(settings);
  return loadMock({ ...mockSettings(cli), upstream });
}

/** What another command changes about serving. */
export interface Variation {
  load(): LoadedMock;
  /** In place of the banner. */
  banner(url: string): string;
}

export async function serve(cli: CliArgs, variation?: Variation): Promise<number> {
  const isPort = (text: string): boolean => /^\d+$/.test(text) && Number(text) < 65_536;
  const port =
    setting(cli, "port", "a number from 0 to 65535", (text) => (isPort(text) ? Number(text) : undefined)) ?? 3000;
  const host = setting(cli, "host", "an address such as 0.0.0.0", (text) => text.replace(/^\[|\]$/g, "") || undefined);
  const allowed = allowedOf(cli);
  const upstream = upstreamOf(cli);
  if (upstream && isLoopback(upstream.url) && Number(upstream.url.port) === port && port !== 0)
    throw new UsageError(
      `--upstream is on port ${port}, where the mock itself listens. Give the mock another with --port.`,
    );
  const mock = variation?.load() ?? (await load(cli, upstream));
  await mock.store.loaded();
  mock.store.watch();

  const listener = await serveMock(mock, { port, host, allowed }).catch((error: unknown) => {
    throw listenFailure(error, port, host);
  });
  // A code scenario may leave a timer or a promise behind. Its failure must not break every open stream.
  const serveOn = (error: unknown): void =>
    mock.log("error", `Code outside a run has failed, and the mock serves on: ${reasonOf(error)}`, {
      stack: stackOf(error),
    });
  process.on("unhandledRejection", serveOn).on("uncaughtException", serveOn);
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));

  // The URL is printed at every log level, because with --port 0 nothing else can tell it.
  const { level, pretty } = logSettings(cli);
  const headline = `agui-mock is listening on ${listener.url}`;
  const more = variation?.banner(listener.url) ?? banner(listener.url, mock.engine.settings.scenarios(), mock.upstream);
  if (!pretty) createLog("info", false)("info", headline, { url: listener.url });
  else print(reaches("info", level) ? `${headline}\n${more}` : headline);

  await stopped;
  await listener.close();
  await mock.close();
  return 0;
}
