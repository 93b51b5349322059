import { codeOf, reasonOf, show } from "../../core/text/messages.js";
import { type LoadedMock, loadMock } from "../../node/load-mock.js";
import { createLog, reaches } from "../../node/log.js";
import { serveMock } from "../../server/app.js";
import type { Allowed } from "../../server/http/access.js";
import { type CliArgs, Failure, UsageError } from "../command-line/command.js";
import { print } from "../command-line/terminal.js";
import { logSettings, mockSettings, setting } from "../settings/index.js";
import { banner } from "./banner.js";

function allowedOf(cli: CliArgs): Allowed {
  const origins = cli.all("allow-origin").map((text) => {
    const url = URL.parse(text);
    if (url?.host && !text.includes("*")) return `${url.protocol}//${url.host}`;
    throw new UsageError(`--allow-origin must be an origin such as https://app.example.com, but is ${show(text)}.`);
  });
  const hosts = cli.all("allow-host").map((text) => {
    const url = /[/*]/.test(text) ? undefined : URL.parse(`http://${text}`);
    if (url) return url.hostname;
    throw new UsageError(`--allow-host must be a name such as mock.example.com, but is ${show(text)}.`);
  });
  return { origins, hosts };
}

function listenFailure(error: unknown, port: number, host: string | undefined): Failure {
  const otherPort = "Choose another with --port, or a free one with --port 0.";
  if (codeOf(error) === "EADDRINUSE") return new Failure(`Port ${port} is already in use. ${otherPort}`);
  if (codeOf(error) === "EACCES") return new Failure(`This user may not listen on port ${port}. ${otherPort}`);
  return new Failure(
    `Cannot listen on ${show(host)}: ${reasonOf(error)}. Give --host (or HOST) an address of this machine.`,
  );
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
  const mock = variation?.load() ?? loadMock(mockSettings(cli));
  await mock.store.loaded();
  mock.store.watch();

  const listener = await serveMock(mock, { port, host, allowed }).catch((error: unknown) => {
    throw listenFailure(error, port, host);
  });
  const stopped = new Promise((resolve) => process.once("SIGINT", resolve).once("SIGTERM", resolve));

  // The URL is printed at every log level, because with --port 0 nothing else can tell it.
  const { level, pretty } = logSettings(cli);
  const headline = `agui-mock is listening on ${listener.url}`;
  const more = variation?.banner(listener.url) ?? banner(listener.url, mock.store.scenarios);
  if (!pretty) createLog("info", false)("info", headline, { url: listener.url });
  else print(reaches("info", level) ? `${headline}\n${more}` : headline);

  await stopped;
  await listener.close();
  await mock.close();
  return 0;
}
