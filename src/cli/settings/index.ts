import { requireFaults } from "../../core/faults/parse.js";
import { show } from "../../core/text/messages.js";
import { modelResponder } from "../../features/llm/responder.js";
import type { Servers } from "../../features/mcp/client/servers.js";
import type { MockSettings } from "../../node/load-mock.js";
import { createLog, LOG_LEVELS, type Log, type LogLevel } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { sayIgnored } from "./ignored.js";
import { llmSettings } from "./llm.js";
import { serverSettings } from "./mcp.js";

/** A flag's value. `parse` returns undefined for one that is not what is `expected`. */
export function setting<T>(
  cli: CliArgs,
  flag: string,
  expected: string,
  parse: (text: string) => T | undefined,
): T | undefined {
  const { value, source } = cli.one(flag) ?? {};
  if (value === undefined) return undefined;
  const parsed = parse(value.trim());
  if (parsed !== undefined) return parsed;
  const problem = `${source} must be ${expected}, but is ${show(value)}.`;
  // LOG_LEVEL may be set for the user's own app, whose levels have other names.
  if (source !== "LOG_LEVEL") throw new UsageError(problem);
  sayIgnored(problem);
  return undefined;
}

export function choice<T extends string>(cli: CliArgs, flag: string, choices: readonly T[]): T | undefined {
  return setting(cli, flag, `one of ${choices.join(", ")}`, (text) =>
    choices.find((one) => one === text.toLowerCase()),
  );
}

export function logSettings(cli: CliArgs): { level: LogLevel; pretty: boolean } {
  const pretty = !/^(false|0|no|off)$/i.test(cli.variable("LOG_PRETTY") ?? "");
  return { level: choice(cli, "log-level", LOG_LEVELS) ?? "info", pretty };
}

export function foldersOf(cli: CliArgs): string[] | undefined {
  return cli.has("responses") ? cli.all("responses") : undefined;
}

export function mockSettings(
  cli: CliArgs,
): Omit<MockSettings, "loadServers"> & { loadServers?(log: Log): Promise<Servers> } {
  const { level, pretty } = logSettings(cli);
  const speed = setting(cli, "speed", 'a number above 0, or "instant"', (text) => {
    if (text.toLowerCase() === "instant") return Number.POSITIVE_INFINITY;
    return Number(text) > 0 ? Number(text) : undefined;
  });
  const servers = serverSettings(cli);
  const llm = llmSettings(cli);
  return {
    responses: foldersOf(cli),
    speed: speed ?? 1,
    seed: setting(cli, "seed", "a whole number", (text) => (/^-?\d{1,15}$/.test(text) ? Number(text) : undefined)),
    faults: requireFaults(cli.all("faults"), (message) => new UsageError(`--faults: ${message}`)),
    agents: cli.all("agent"),
    showHeaders: cli.all("show-header").flatMap((names) => names.split(/[\s,]+/)),
    strict: cli.has("strict"),
    strictRequests: cli.has("strict-requests"),
    responders: llm && [modelResponder(llm)],
    loadServers:
      servers && (async (log) => new (await import("../../features/mcp/client/servers.js")).Servers(servers, log)),
    log: createLog(level, pretty),
  };
}
