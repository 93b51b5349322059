import { statSync } from "node:fs";
import { join, sep } from "node:path";
import type { Engine } from "../../core/engine/engine.js";
import { runInProcess } from "../../core/engine/run-in-process.js";
import { frameOf } from "../../core/protocol/events.js";
import type { McpCall } from "../../core/responders/responder.js";
import { ChatClient, playTurn, type Question } from "../../core/routes/chat-client.js";
import { siblingUrl } from "../../core/routes/index.js";
import type { RouteName } from "../../core/routes/turn.js";
import type { Entry } from "../../core/scenarios/scenario-index.js";
import { freshIds } from "../../core/text/ids.js";
import type { Change } from "./changes.js";
import { compare, type Side } from "./compare.js";
import { Inspection } from "./inspection.js";
import { type Backend, inspectLive, MOST_RUNS, routeOf } from "./live.js";
import { Outline } from "./outline.js";

/** The scenarios that come from a folder or a file, by name. */
export function entriesFrom(path: string, engine: Engine): Entry[] {
  const isFolder = statSync(path).isDirectory();
  const root = join(path, sep);
  return [...engine.settings.scenarios().entries.values()]
    .filter(({ scenario: { source }, bundled }) => (isFolder ? join(source).startsWith(root) : !bundled))
    .sort((a, b) => (a.scenario.name < b.scenario.name ? -1 : 1));
}

/** The mock's side: the scenario, played by name, with the replies that the backend will get. */
async function played(
  engine: Engine,
  name: string,
  route: RouteName,
  prompt: string,
  reply: unknown,
): Promise<Side & { calls: McpCall[] }> {
  const calls: McpCall[] = [];
  const outline = new Outline();
  const inspection = new Inspection(outline.see);
  const conversation = new ChatClient(route, freshIds);
  engine.parts.next.set({ scenario: name });
  const send = async (question: Question): Promise<boolean> => {
    const run = await runInProcess(engine, conversation, question, (data) => {
      inspection.see(frameOf(typeof data === "string" ? data : JSON.stringify(data), 1));
    });
    calls.push(...(run.mcpCalls ?? []));
    inspection.end();
    return inspection.problems.ok;
  };
  await playTurn(conversation, prompt, { send, reply: () => reply, mostRuns: MOST_RUNS });
  return { outline, problems: inspection.problems, calls };
}

/** Compares a scenario with the backend's answer to its example. Resolves to a reason if it cannot be compared. */
export async function compareExample(engine: Engine, entry: Entry, backend: Backend): Promise<Change[] | string> {
  const { scenario, routes, keywords, when } = entry;
  const given = routeOf(backend.url);
  // The URL of one answer route gives that of the other.
  const route = routes.includes(given) ? given : routes.find((other) => given !== "agent" && other !== "agent");
  const prompt = scenario.example ?? keywords[0];
  if (prompt === undefined) return "it has no example or keyword";
  if (route === undefined) return `it is not for the ${given} route`;
  if (route === "agent" && (when?.turn ?? 1) > 1) return `it answers turn ${when?.turn} of a thread`;
  if (scenario.script?.definition.unchecked || scenario.faults?.length) return "it is unchecked or has faults";

  const ours = await played(engine, scenario.name, route, prompt, backend.reply);
  const failed = ours.calls.find(({ status }) => status === "failed");
  if (failed) return `its MCP call ${failed.name} failed: ${failed.reason}`;
  if (!ours.problems.ok) return "it is not a legal stream itself";
  if (ours.outline.errorCodes.has("AGENT_ROUTE_ONLY")) return "it waits for a reply, which needs the agent route";
  const outline = new Outline();
  const url = route === given ? backend.url : siblingUrl(backend.url, route);
  return compare(ours, { outline, problems: await inspectLive({ ...backend, url }, prompt, outline.see) });
}
