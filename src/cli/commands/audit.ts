import { join } from "node:path";
import { runAudit } from "../../features/audit/audit.js";
import { CHECKS } from "../../features/audit/checks/index.js";
import { AuditError } from "../../features/audit/driver/audit-error.js";
import { loadSetup } from "../../features/audit/load-setup.js";
import type { AuditOptions } from "../../features/audit/options.js";
import {
  type CheckResult,
  countsOf,
  hasNewFailure,
  VERDICTS,
  whyIncomplete,
} from "../../features/audit/report/report.js";
import { startServer } from "../../library/start.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { columns, print, styled } from "../command-line/terminal.js";

const COLOURS = { fail: "red", review: "cyan", pass: "green", skipped: "dim" } as const;

export function checksHelp(): string {
  return `Checks, and when each fails:\n${columns(CHECKS.map(({ id, failsWhen }) => [id, failsWhen.replace(/[`[]|\]\(.*?\)/g, "")]))}`;
}

async function optionsOf(cli: CliArgs): Promise<AuditOptions & { out: string }> {
  const value = (flag: string): string | undefined => cli.one(flag)?.value;
  const [port, setup] = [value("port"), value("setup")];
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) >= 1 && Number(port) <= 65_535)) {
    throw new UsageError(`--port must be a number from 1 to 65535, but is ${JSON.stringify(port)}.`);
  }
  const timeout = value("timeout");
  if (
    timeout !== undefined &&
    !(/^\d+s?$/.test(timeout) && Number.parseInt(timeout, 10) > 0 && Number.parseInt(timeout, 10) <= 3600)
  ) {
    throw new UsageError(`--timeout must be a number of seconds from 1 to 3600, but is ${JSON.stringify(timeout)}.`);
  }
  return {
    newChat: value("new-chat"),
    followUp: value("follow-up"),
    timeout: timeout === undefined ? undefined : Number.parseInt(timeout, 10),
    allowWrites: cli.has("allow-writes"),
    input: value("input"),
    send: value("send"),
    stop: value("stop"),
    open: value("open"),
    storageState: value("storage-state"),
    setup: setup === undefined ? undefined : await loadSetup(setup),
    port: port === undefined ? undefined : Number(port),
    responses: cli.has("responses") ? cli.all("responses") : undefined,
    only: cli.has("only") ? cli.all("only") : undefined,
    out: value("out") ?? "audit-report",
    junit: value("junit"),
    baseline: value("baseline"),
    headed: cli.has("headed"),
  };
}

function lineOf({ id, verdict, message, known }: CheckResult): string {
  const label = styled(COLOURS[verdict], verdict.padEnd(8));
  return `${label}${id.padEnd(18)}${known ? "(in the baseline) " : ""}${oneLine(message)}`;
}

/** Progress goes to standard error, so that standard output holds only the result. */
function onStart(): void {
  process.stderr.write("Looking for the chat, and sending it a healthy answer…\n");
}

function onStates(): void {
  process.stderr.write("Taking a screenshot of each state…\n");
}

function progress(): (result: CheckResult, total: number) => void {
  let done = 0;
  return ({ id, verdict }, total) => process.stderr.write(`[${++done}/${total}] ${id}: ${verdict}\n`);
}

async function auditAndPrint(cli: CliArgs): Promise<number> {
  const [url] = cli.operands;
  if (url === undefined) throw new UsageError("Give the URL of a running chat UI, such as http://localhost:5173.");
  const options = await optionsOf(cli);
  const report = await runAudit(url, options, { startServer, onStart, onStates, onProgress: progress() });
  if (cli.has("json")) print(JSON.stringify(report, null, 2));
  else {
    // The failures come last, where a terminal leaves them in view.
    const checks = VERDICTS.toReversed().flatMap((wanted) => report.checks.filter(({ verdict }) => verdict === wanted));
    if (checks.length > 0) print(`\n${checks.map(lineOf).join("\n")}\n\n${countsOf(report)}`);
    const held = report.heldBack.map(({ request }) => oneLine(request));
    if (held.length > 0)
      print(`Held back from their backends: ${held.slice(0, 5).join(", ")}${held.length > 5 ? ", …" : ""}`);
    print(`Report: ${oneLine(join(options.out, "index.html"))}`);
  }
  if (hasNewFailure(report)) return 1;
  const why = whyIncomplete(report);
  if (why !== undefined) throw new UsageError(why);
  return 0;
}

export function audit(cli: CliArgs): Promise<number> {
  // Playwright closes the browser on Ctrl-C, and the errors that follow from that say nothing about the page.
  let isInterrupted = false;
  process.once("SIGINT", () => {
    isInterrupted = true;
    if (process.listenerCount("SIGINT") === 0) process.exit(130);
  });
  return auditAndPrint(cli).catch((error: unknown) => {
    if (isInterrupted) return 130;
    throw error instanceof AuditError ? new UsageError(error.message) : error;
  });
}
