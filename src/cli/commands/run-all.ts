import type { Engine } from "../../core/engine/engine.js";
import { routesOf } from "../../core/engine/play-example.js";
import { runInProcess, type Show } from "../../core/engine/run-in-process.js";
import { createStreamCheck } from "../../core/protocol/check.js";
import type { McpCall } from "../../core/responders/responder.js";
import { AGENT_ROUTE_ONLY } from "../../core/routes/answer.js";
import { ChatClient, playTurn, type Question } from "../../core/routes/chat-client.js";
import { SCENARIO_FAILED } from "../../core/scenarios/scenario.js";
import { FALLBACKS, type Listing, listScenarios } from "../../core/scenarios/scenario-index.js";
import type { NewId } from "../../core/text/ids.js";
import { fold } from "../../core/text/keywords.js";
import { show } from "../../core/text/messages.js";
import { oneLine } from "../../node/log.js";
import { describeCall } from "./render.js";

/** Plays an example through all its turns, approving whatever it asks. Adds to `calls`; returns what went wrong. */
async function playExample(
  engine: Engine,
  { name, example, routes }: Listing,
  newId: NewId,
  print: Show,
  calls: McpCall[],
): Promise<string[]> {
  const entry = engine.settings.scenarios().entries.get(fold(name));
  const own = entry ? routesOf(entry) : routes;
  let conversation = new ChatClient(own.includes("agent") ? "agent" : (own[0] ?? "agent"), newId);
  if (conversation.route === "follow-up") {
    const answered = new ChatClient("answer", newId);
    await runInProcess(engine, answered, answered.ask("#default"), () => {});
    conversation = answered.next();
  }
  for (let turn = 1; turn < (entry?.when?.turn ?? 1); turn++) conversation.ask("An earlier question");
  // These are asked for by name: a fallback, a scenario with no example or with a condition, and a recording, whose prompt may pick a later one.
  const isRecording = !entry?.scenario.script && !entry?.scenario.scriptFor;
  if (
    isRecording ||
    entry?.when?.if ||
    entry?.when?.after ||
    FALLBACKS.includes(name) ||
    entry?.scenario.example === undefined
  )
    engine.parts.next.set({ scenario: name });

  const broken: string[] = [];
  const problems: string[] = [];
  const check = createStreamCheck((_, message) => broken.push(message));
  let count = 0;
  const send = async (question: Question): Promise<boolean> => {
    const run = await runInProcess(engine, conversation, question, (data, event) => {
      print(data, event);
      if (event?.type === "RUN_ERROR" && event.code === SCENARIO_FAILED) problems.push(event.message);
      if (event) check(event);
      else broken.push(`${show(data)} is not a legal event.`);
    });
    calls.push(...(run.mcpCalls ?? []));
    if (count++ === 0 && run.scenario !== name) {
      broken.length = 0;
      problems.push(
        `its example ${show(example)} picks ${run.scenario} (${run.why}). Change the example or the keywords.`,
      );
      return false;
    }
    // An illegal stream is no failure when a fault, `unchecked` or a recording makes it on purpose.
    if (entry?.scenario.script?.definition.unchecked || isRecording || run.faults.length > 0) broken.length = 0;
    else if (run.failure && run.failure.kind !== "error" && run.failure.kind !== "http")
      problems.push(String(run.ending));
    if (run.failure?.kind === "error" && run.failure.code === AGENT_ROUTE_ONLY)
      problems.push("it waits for a reply, which needs the agent route.");
    return run.status === "finished";
  };
  const goOn = (): Question | undefined => (conversation.isAsked ? conversation.ask("yes") : conversation.click());
  await playTurn(conversation, example, { send, goOn, reply: () => ({ approved: true }) });
  return [...problems, ...broken];
}

export async function runAll(
  engine: Engine,
  newId: NewId,
  print: Show,
  report: (line: string) => void,
  allowMcpFailures = false,
): Promise<number> {
  const listings = listScenarios(engine.settings.scenarios());
  let failed = 0;
  for (const listing of listings) {
    const calls: McpCall[] = [];
    const problems = await playExample(engine, listing, newId, print, calls);
    if (!allowMcpFailures && calls.some(({ status }) => status !== "ok"))
      problems.push("an MCP call failed or was simulated. To allow that, add --allow-mcp-failures.");
    if (problems.length > 0) failed++;
    report(oneLine(problems.length > 0 ? `FAIL  ${listing.name}: ${problems.join(" ")}` : `ok    ${listing.name}`));
    for (const call of calls) report(`        ${describeCall(call)}`);
  }
  report(`\n${listings.length - failed} passed, ${failed} failed`);
  return failed > 0 ? 1 : 0;
}
