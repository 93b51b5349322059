import { statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Engine } from "../../core/engine/engine.js";
import { type ExampleTurn, playExample, promptOf, routesOf } from "../../core/engine/play-example.js";
import { AGENT_ROUTE_ONLY } from "../../core/routes/answer.js";
import { ChatClient } from "../../core/routes/chat-client.js";
import type { Entry } from "../../core/scenarios/scenario-index.js";
import { freshIds } from "../../core/text/ids.js";
import type { Change } from "./changes.js";
import { compare, type Side, worstFirst } from "./compare.js";
import { Inspection } from "./inspection.js";
import { type Backend, inspectTurn, routeOf } from "./live.js";
import { Outline } from "./outline.js";

/** The scenarios that come from a folder or a file, by name. */
export function entriesFrom(path: string, engine: Engine): Entry[] {
  const isFolder = statSync(path).isDirectory();
  const root = join(path, sep);
  return [...engine.settings.scenarios().entries.values()]
    .filter(({ scenario: { source }, bundled }) => (isFolder ? join(source).startsWith(root) : !bundled))
    .sort((a, b) => (a.scenario.name < b.scenario.name ? -1 : 1));
}

function sideOf({ runs }: ExampleTurn): Side {
  const outline = new Outline();
  const inspection = new Inspection(outline.see);
  for (const { frames, reply, faults } of runs) {
    for (const frame of frames) inspection.see(frame);
    // The body of a fault's reply is the mock's own wording, and no part of the contract.
    if (reply) outline.seeReply(reply.status, faults.length > 0 ? undefined : reply.body);
    else inspection.end();
  }
  return { outline, problems: inspection.problems };
}

/** Says to the backend what was said to the mock, and compares each turn. */
async function compareTurns(turns: ExampleTurn[], backend: Backend): Promise<Change[]> {
  const changes: Change[] = [];
  const count = turns.filter(({ isLeadIn }) => !isLeadIn).length;
  let conversation = new ChatClient(turns[0]?.runs[0]?.route ?? "agent", freshIds);
  for (const [index, turn] of turns.entries()) {
    const [ours, outline] = [sideOf(turn), new Outline()];
    const seeReply = ours.outline.status === undefined ? undefined : outline.seeReply.bind(outline);
    const problems = await inspectTurn(backend, conversation, turn.prompt, outline.see, seeReply);
    conversation = conversation.next();
    if (turn.isLeadIn) continue;
    const found = compare(ours, { outline, problems });
    changes.push(
      ...found.map((change) => (count > 1 ? { ...change, path: `turn ${index + 1}: ${change.path}` } : change)),
    );
    if (found.some(({ severity }) => severity === "architectural")) break;
  }
  return worstFirst(changes);
}

/** Compares a scenario with the backend's answer to its example. Resolves to a reason if it cannot be compared. */
export async function compareExample(engine: Engine, entry: Entry, backend: Backend): Promise<Change[] | string> {
  const { script, faults = [] } = entry.scenario;
  const given = routeOf(backend.url);
  // A follow-up begins with an answer, so the answer route's URL serves for both.
  const route = routesOf(entry).find((one) => one === given || (given === "answer" && one === "follow-up"));
  const prompt = promptOf(entry);
  if (prompt === undefined) return "it has no example or keyword";
  if (route === undefined) return `it is not for the ${given} route`;
  if (script?.definition.unchecked || faults.some(({ kind, chance }) => kind.name !== "http" || chance !== undefined))
    return "it is unchecked or has faults";

  const turns = await playExample(engine, entry, { route, prompt, reply: backend.reply, newId: freshIds });
  const own = turns.filter(({ isLeadIn }) => !isLeadIn);
  const runs = own.flatMap((turn) => turn.runs);
  const failed = runs.flatMap(({ mcpCalls = [] }) => mcpCalls).find(({ status }) => status === "failed");
  if (failed) return `its MCP call ${failed.name} failed: ${failed.reason}`;
  if (own.some((turn) => !sideOf(turn).problems.ok)) return "it is not a legal stream itself";
  if (runs.some(({ failure }) => failure?.kind === "error" && failure.code === AGENT_ROUTE_ONLY))
    return "it waits for a reply, which needs the agent route";
  return compareTurns(turns, backend);
}
