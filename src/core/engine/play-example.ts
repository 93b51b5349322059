// Plays a scenario as a user would meet it, for the commands that compare or describe it.
import { isRecord } from "../data/json.js";
import { frameOf, type RunEvent } from "../protocol/events.js";
import { ChatClient, playTurn, type Question } from "../routes/chat-client.js";
import { ROUTES } from "../routes/index.js";
import type { RouteName } from "../routes/turn.js";
import type { Entry } from "../scenarios/scenario-index.js";
import type { NewId } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import type { Engine } from "./engine.js";
import { type PlayedRun, runInProcess } from "./run-in-process.js";

export interface ExampleRun extends PlayedRun {
  question: Question;
  frames: ReturnType<typeof frameOf>[];
  events: RunEvent[];
}

/** One prompt, with the runs that answer it. */
export interface ExampleTurn {
  prompt: string;
  /** Set for a turn that only leads up to the scenario. */
  isLeadIn: boolean;
  runs: ExampleRun[];
}

export interface ExampleOptions {
  route: RouteName;
  prompt: string;
  /** For tool calls and interrupts. Without it, they are not answered. */
  reply: unknown;
  newId: NewId;
}

/** What is said to an `ask` step. It is no yes, because a real backend that gets it might act. */
const ANSWER = "Example";
const MOST_RUNS = 20;

/** The number of the first user message that a scenario can answer. */
function firstTurnOf(when: Entry["when"]): number {
  const test = typeof when?.if === "object" ? when.if.turn : undefined;
  const least = isRecord(test) && typeof test.$gt === "number" ? Math.floor(test.$gt) + 1 : test;
  return when?.turn ?? (typeof least === "number" ? least : 1);
}

/** The routes that a scenario answers on. A fallback answers wherever nothing else does. */
export function routesOf({ scenario, routes, when, keywords }: Entry): RouteName[] {
  const asFallback = ROUTES.filter(({ fallback }) => fallback === fold(scenario.name)).map(({ name }) => name);
  if (asFallback.length > 0 && keywords.length === 0) return asFallback;
  const isLater = when?.after !== undefined || firstTurnOf(when) > 1;
  return ROUTES.filter(({ name, history }) => routes.includes(name) && !(isLater && history === "none")).map(
    ({ name }) => name,
  );
}

/** The prompt that shows a scenario: its example, or else its first keyword with each slot filled. */
export function promptOf({ scenario, keywords }: Pick<Entry, "scenario" | "keywords">): string | undefined {
  return scenario.example ?? keywords[0]?.replace(/\{[^{}]+\}/g, ANSWER);
}

/** The turns that must come before a scenario can answer on a route, each with its scenario if that matters. */
function leadInTo(engine: Engine, { when, scenario }: Entry, { route, prompt }: ExampleOptions): [string, string?][] {
  const [after] = [when?.after ?? []].flat();
  const earlier = after === undefined ? undefined : engine.settings.scenarios().entries.get(fold(after));
  const count = Math.max(firstTurnOf(when) - 1, Number(route === "follow-up" || earlier !== undefined));
  const first = scenario.recorded?.after?.[0] || prompt;
  return Array.from({ length: Math.min(count, MOST_RUNS) }, (_, index) =>
    index === 0 && earlier ? [promptOf(earlier) ?? first, earlier.scenario.name] : [first, "default"],
  );
}

/** Plays a scenario by name, through each of its questions to its end. */
export async function playExample(engine: Engine, entry: Entry, options: ExampleOptions): Promise<ExampleTurn[]> {
  const { route, prompt, reply, newId } = options;
  const turns: ExampleTurn[] = [];
  let client = new ChatClient(route === "follow-up" ? "answer" : route, newId);

  async function say(text: string, scenario: string | undefined, isLeadIn: boolean): Promise<void> {
    const runs: ExampleRun[] = [];
    engine.parts.next.set({ scenario });
    const send = async (question: Question): Promise<boolean> => {
      const seen: Pick<ExampleRun, "frames" | "events"> = { frames: [], events: [] };
      const run = await runInProcess(engine, client, question, (data, event) => {
        seen.frames.push(frameOf(typeof data === "string" ? data : JSON.stringify(data), 1));
        if (event) seen.events.push(event);
      });
      runs.push({ ...run, ...seen, question });
      return run.status === "finished";
    };
    await playTurn(client, text, { send, reply: () => reply, mostRuns: MOST_RUNS });
    turns.push({ prompt: text, isLeadIn, runs });
    client = client.next();
  }

  for (const [text, scenario] of leadInTo(engine, entry, options)) await say(text, scenario, true);
  await say(prompt, entry.scenario.name, false);
  for (let count = 0; client.isAsked && count < MOST_RUNS; count++) await say(ANSWER, undefined, false);
  return turns;
}
