import { isError, type Problem } from "../../core/data/problem.js";
import { isRule, RULE_PAGES } from "../../core/protocol/rules.js";
import { show } from "../../core/text/messages.js";
import { type Backend, inspectLive } from "../../features/check/live.js";
import { checkPath } from "../../features/check/paths.js";
import type { Verdict } from "../../features/check/problem-list.js";
import { inspectRecording } from "../../features/check/recorded.js";
import { showUrl } from "../../node/http-client.js";
import { stopwatch, type TestCase } from "../../node/junit.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { print, styled } from "../command-line/terminal.js";
import { backendOf, looksLikeUrl } from "./backend.js";
import { junitWriterOf } from "./junit-flag.js";

/** This is Vite's address, the likeliest one for a frontend in development. */
const USUAL_ORIGIN = "http://localhost:5173";

async function* verdictsOn(operand: string | Backend, prompts: string[]): AsyncGenerator<Verdict> {
  if (operand === "-") yield (await inspectRecording(process.stdin)).verdict("stdin");
  else if (typeof operand === "string") yield* await checkPath(operand);
  else {
    const backend = { ...operand, headers: { origin: USUAL_ORIGIN, ...operand.headers } };
    for (const prompt of prompts) {
      const source = showUrl(backend.url) + (prompts.length > 1 ? ` ${show(prompt)}` : "");
      yield (await inspectLive(backend, prompt)).verdict(source);
    }
  }
}

const pageOf = ({ rule }: Problem): string | undefined =>
  isRule(rule) ? RULE_PAGES[rule] : rule && "docs/requests.md";

/** Says once for each broken rule where it is laid down. */
function pagesOf(problems: Problem[]): string[] {
  return [...new Set(problems.map((problem) => `${problem.rule}: see ${pageOf(problem)}`))];
}

function describe(source: string, problem: Problem, paint: typeof styled = (_, text) => text): string {
  const { severity, rule, message, event, line, column, count } = problem;
  // A file's place is written so that editors and CI link to it.
  const isFile = !looksLikeUrl(source);
  const file = isFile && line !== undefined ? `${[source, line, column].filter(Boolean).join(":")}  ` : "";
  const notes = [event && `event ${event}`, !isFile && line && `line ${line}`, count && `${count} times`].filter(
    Boolean,
  );
  const label = `${severity} ${rule}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  return `  ${oneLine(file)}${paint(severity === "error" ? "red" : "dim", label)}: ${oneLine(message)}`;
}

function testCaseOf({ source, problems }: Verdict): TestCase {
  const error = problems.find(isError);
  const details = [...problems.map((problem) => describe(source, problem).trim()), ...pagesOf(problems)].join("\n");
  return { name: source, failure: error && `${error.rule}: ${error.message}`, details };
}

function withPages(verdict: Verdict): object {
  return { ...verdict, problems: verdict.problems.map((problem) => ({ ...problem, page: pageOf(problem) })) };
}

export async function check(cli: CliArgs): Promise<number> {
  if (cli.operands.length === 0 && process.stdin.isTTY)
    throw new UsageError("Give a file, a folder or a URL to check, or pipe a recording in.");
  const operands = (cli.operands.length > 0 ? cli.operands : ["-"]).map((operand) =>
    looksLikeUrl(operand) ? backendOf(cli, operand) : operand,
  );
  const writeReport = junitWriterOf(cli, "agui-mock check");
  const verdicts: Verdict[] = [];
  const cases: TestCase[] = [];
  const lap = stopwatch();
  for (const operand of operands) {
    for await (const verdict of verdictsOn(operand, cli.has("prompt") ? cli.all("prompt") : ["Hello"])) {
      verdicts.push(verdict);
      cases.push({ ...testCaseOf(verdict), seconds: lap() });
      if (cli.has("json")) continue;
      print(`${verdict.ok ? styled("green", "ok  ") : styled("red", "FAIL")}  ${oneLine(verdict.source)}`);
      for (const problem of verdict.problems) print(describe(verdict.source, problem, styled));
    }
  }
  const failed = verdicts.filter(({ ok }) => !ok).length;
  const pages = pagesOf(verdicts.flatMap(({ problems }) => problems)).map((line) => styled("dim", line));
  if (cli.has("json")) print(JSON.stringify(verdicts.map(withPages), null, 2));
  else print(["", ...pages, `${verdicts.length - failed} passed, ${failed} failed`].join("\n"));
  writeReport(cases);
  return failed > 0 ? 1 : 0;
}
