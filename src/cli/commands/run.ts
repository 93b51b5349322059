import { createInterface } from "node:readline";
import { parseOrText } from "../../core/data/json.js";
import type { Engine } from "../../core/engine/engine.js";
import { runInProcess, type Show } from "../../core/engine/run-in-process.js";
import { ChatClient, playTurn } from "../../core/routes/chat-client.js";
import { HttpError } from "../../core/routes/http.js";
import { ROUTE_NAMES } from "../../core/routes/turn.js";
import { SCENARIO_FAILED } from "../../core/scenarios/scenario.js";
import { listScenarios } from "../../core/scenarios/scenario-index.js";
import { freshIds, type NewId, seededIds } from "../../core/text/ids.js";
import { loadMock } from "../../node/load-mock.js";
import { createLog, oneLine } from "../../node/log.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { columns, print } from "../command-line/terminal.js";
import { choice, mockSettings } from "../settings/index.js";
import { createRenderer, describeCall } from "./render.js";
import { runAll } from "./run-all.js";

/** Messages go to standard error, so that standard output holds only the run. */
function tell(text: string): void {
  process.stderr.write(`${text}\n`);
}

/** The next line typed, or undefined at the end of the input. */
async function askLine(question: string): Promise<string | undefined> {
  const lines = createInterface({ input: process.stdin, output: process.stderr, prompt: question });
  lines.prompt();
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  return value?.trim();
}

async function menu(engine: Engine, write: (text: string) => void): Promise<string | undefined> {
  const listings = listScenarios(engine.settings.scenarios());
  write(
    columns(
      listings.map(({ name, description }, index) => [oneLine(`${index + 1} ${name}`), oneLine(description.trim())]),
    ),
  );
  const typed = await askLine("\nA number, or a prompt of your own: ");
  return listings[Number(typed) - 1]?.example ?? typed;
}

async function playPrompt(
  engine: Engine,
  conversation: ChatClient,
  prompt: string,
  show: Show,
  report: (line: string) => void,
): Promise<number> {
  let exitCode = 0;
  await playTurn(conversation, prompt, {
    async send(question) {
      const {
        scenario,
        why,
        status,
        ending,
        failure,
        mcpCalls = [],
      } = await runInProcess(engine, conversation, question, show);
      for (const call of mcpCalls) report(describeCall(call));
      tell(oneLine(`${scenario} (${why}): ${status}, ${ending}`));
      if (status !== "finished" && (failure?.kind !== "error" || failure.code === SCENARIO_FAILED)) exitCode = 1;
      return status === "finished";
    },
    async goOn() {
      if (!process.stdin.isTTY) return undefined;
      const click = conversation.click();
      if (click)
        return /^y/i.test((await askLine("Click the surface's first action? y or n: ")) ?? "") ? click : undefined;
      const typed = conversation.isAsked ? await askLine("Your answer: ") : undefined;
      return typed ? conversation.ask(typed) : undefined;
    },
    async reply() {
      tell(oneLine(`Waiting for: ${conversation.waitsFor}`));
      const typed = process.stdin.isTTY ? await askLine("y, n, or a reply as JSON: ") : undefined;
      if (!typed) return undefined;
      return /^(y|n|yes|no)$/i.test(typed) ? { approved: /^y/i.test(typed) } : parseOrText(typed);
    },
  });
  return exitCode;
}

export async function run(cli: CliArgs): Promise<number> {
  const [all, json] = [cli.has("all"), cli.has("json")];
  if (all && cli.operands.length > 0) throw new UsageError("Give either --all or a prompt, not both.");
  const route = choice(cli, "route", ROUTE_NAMES);
  const settings = mockSettings(cli);
  if (!cli.has("speed") && (all || !process.stdout.isTTY)) settings.speed = Number.POSITIVE_INFINITY;
  // --all tests the scenarios, so none of their examples may go to a model.
  if (all) settings.responders = [];
  const mock = loadMock({
    ...settings,
    log: createLog(cli.one("log-level")?.value === "silent" ? "silent" : "warn"),
  });
  const newId: NewId = settings.seed === undefined ? freshIds : seededIds(`run ${settings.seed}`);
  const printJson = (data: unknown): void => print(oneLine(JSON.stringify(data)));
  const report = json ? tell : print;

  try {
    await mock.store.loaded();
    if (all) {
      return await runAll(mock.engine, newId, json ? printJson : () => {}, report, cli.has("allow-mcp-failures"));
    }
    const prompt = cli.operands.length > 0 ? cli.operands.join(" ") : await menu(mock.engine, report);
    if (!prompt) return 0;
    return await playPrompt(
      mock.engine,
      new ChatClient(route ?? "agent", newId),
      prompt,
      json ? printJson : createRenderer(),
      report,
    );
  } catch (error) {
    throw error instanceof HttpError ? new UsageError(error.message) : error;
  } finally {
    await mock.close();
  }
}
