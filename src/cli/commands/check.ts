import type { Problem } from "../../core/data/problem.js";
import { show } from "../../core/text/messages.js";
import { type Backend, inspectLive } from "../../features/contract/live.js";
import { checkPath } from "../../features/contract/paths.js";
import type { Verdict } from "../../features/contract/problem-list.js";
import { inspectRecording } from "../../features/contract/recorded.js";
import { showUrl } from "../../node/http-client.js";
import { oneLine } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { print, styled } from "../command-line/terminal.js";
import { backendOf, looksLikeUrl } from "./backend.js";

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

function describe(source: string, { severity, rule, message, event, line, column, count }: Problem): string {
  // A file's place is written so that editors and CI link to it.
  const isFile = !looksLikeUrl(source);
  const file = isFile && line !== undefined ? `${[source, line, column].filter(Boolean).join(":")}  ` : "";
  const notes = [event && `event ${event}`, !isFile && line && `line ${line}`, count && `${count} times`].filter(
    Boolean,
  );
  const label = `${severity} ${rule}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
  return `  ${oneLine(file)}${styled(severity === "error" ? "red" : "dim", label)}: ${oneLine(message)}`;
}

export async function check(cli: CliArgs): Promise<number> {
  if (cli.operands.length === 0 && process.stdin.isTTY)
    throw new UsageError("Give a file, a folder or a URL to check, or pipe a recording in.");
  const operands = (cli.operands.length > 0 ? cli.operands : ["-"]).map((operand) =>
    looksLikeUrl(operand) ? backendOf(cli, operand) : operand,
  );
  const verdicts: Verdict[] = [];
  for (const operand of operands) {
    for await (const verdict of verdictsOn(operand, cli.has("prompt") ? cli.all("prompt") : ["Hello"])) {
      verdicts.push(verdict);
      if (cli.has("json")) continue;
      print(`${verdict.ok ? styled("green", "ok  ") : styled("red", "FAIL")}  ${oneLine(verdict.source)}`);
      for (const problem of verdict.problems) print(describe(verdict.source, problem));
    }
  }
  const failed = verdicts.filter(({ ok }) => !ok).length;
  print(cli.has("json") ? JSON.stringify(verdicts, null, 2) : `\n${verdicts.length - failed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
}
