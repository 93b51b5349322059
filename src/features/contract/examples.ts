// What the contract covers, played once so that both of its files tell the same.
import type { Engine } from "../../core/engine/engine.js";
import { type ExampleRun, type ExampleTurn, playExample, promptOf, routesOf } from "../../core/engine/play-example.js";
import type { RunEvent } from "../../core/protocol/events.js";
import { AGENT_ROUTE_ONLY } from "../../core/routes/answer.js";
import { ROUTES } from "../../core/routes/index.js";
import type { Route, RouteName } from "../../core/routes/turn.js";
import type { Entry } from "../../core/scenarios/scenario-index.js";
import type { Stub } from "../../core/stubs/stub.js";
import { seededIds } from "../../core/text/ids.js";
import { SentEvents } from "../../core/threads/sent-events.js";

/** A scenario, played on one route. The events' deltas are joined, and they have no timestamps. */
export interface Example {
  entry: Entry;
  route: RouteName;
  /** One conversation, or two if a yes and a no lead to different runs. */
  conversations: ExampleTurn[][];
}

export interface Covered {
  routes: Route[];
  /** By scenario. Each list has one example for each route that the scenario answers on. */
  scenarios: Example[][];
  /** For each route, what it sends when no scenario is picked. */
  usual: Example[];
  stubs: Stub[];
}

const ANY_QUESTION = "Any question";
const ANSWER_ROUTES: RouteName[] = ["answer", "follow-up"];
/** The bundled scenarios that stand in when the user has none. */
const STAND_INS = /^(default|follow-up|no-answer|error(-.*)?)$/;

function joined(events: RunEvent[]): RunEvent[] {
  const sent = new SentEvents();
  sent.add(events.map((event) => ({ ...event, timestamp: undefined })));
  return sent.events;
}

export const runsOf = (turns: ExampleTurn[]): ExampleRun[] =>
  turns.flatMap(({ isLeadIn, runs }) => (isLeadIn ? [] : runs));
export const allRunsOf = (examples: Example[]): ExampleRun[] =>
  examples.flatMap(({ conversations }) => conversations.flatMap(runsOf));

async function exampleOf(
  engine: Engine,
  entry: Entry,
  route: RouteName,
  prompt = promptOf(entry) ?? ANY_QUESTION,
): Promise<Example[]> {
  const conversations: ExampleTurn[][] = [];
  for (const approved of [true, false]) {
    const turns = await playExample(engine, entry, {
      route,
      prompt,
      reply: { approved },
      newId: seededIds(entry.scenario.name),
    });
    for (const run of turns.flatMap(({ runs }) => runs)) run.events = joined(run.events);
    conversations.push(turns);
    if (turns.every(({ runs }) => runs.length === 1)) break;
  }
  const outlines = conversations.map((turns) =>
    JSON.stringify(
      runsOf(turns).map(({ events }) => events.map((event) => ("delta" in event ? event.delta : event.type))),
    ),
  );
  const example = {
    entry,
    route,
    conversations: outlines[0] === outlines[1] ? conversations.slice(0, 1) : conversations,
  };
  const needsAgent = allRunsOf([example]).some(
    ({ failure }) => failure?.kind === "error" && failure.code === AGENT_ROUTE_ONLY,
  );
  return needsAgent ? [] : [example];
}

export async function playCovered(engine: Engine): Promise<Covered> {
  const { entries } = engine.settings.scenarios();
  const stubs = [
    ...new Map(
      engine.settings
        .stubs()
        .flat()
        .reverse()
        .map((stub) => [stub.key, stub]),
    ).values(),
  ];
  const own = [...entries.values()].filter(({ bundled }) => !bundled);
  const isEmpty = own.length + stubs.length === 0;
  const chosen = isEmpty ? [...entries.values()].filter(({ scenario }) => STAND_INS.test(scenario.name)) : own;
  const routesFor = (entry: Entry): RouteName[] => {
    if (!entry.bundled) return routesOf(entry);
    const asFallback = ANSWER_ROUTES.filter((route) => routesOf(entry).includes(route));
    return asFallback.length > 0 ? asFallback : ANSWER_ROUTES;
  };

  const scenarios: Example[][] = [];
  for (const entry of chosen.sort((a, b) => (a.scenario.name < b.scenario.name ? -1 : 1))) {
    const examples: Example[] = [];
    for (const route of routesFor(entry)) examples.push(...(await exampleOf(engine, entry, route)));
    if (examples.length > 0) scenarios.push(examples);
  }
  const used = new Set(scenarios.flat().map(({ route }) => route));
  // A follow-up cannot be had without an answer.
  const routes = ROUTES.filter(({ name }) => used.has(name) || (name === "answer" && used.has("follow-up")));
  const usual: Example[] = [];
  for (const { name, fallback } of routes) {
    const entry = entries.get(fallback);
    // With one prompt, the follow-up's example goes on from the answer's.
    if (entry) usual.push(...(await exampleOf(engine, entry, name, ANY_QUESTION)));
  }
  return { routes, scenarios, usual, stubs: stubs.sort((a, b) => (a.name < b.name ? -1 : 1)) };
}
