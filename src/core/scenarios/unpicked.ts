// Finds the user's scenarios that their own example or keywords do not pick.
import { fileError, type Problem, warning } from "../data/problem.js";
import { ROUTES } from "../routes/index.js";
import type { Route } from "../routes/turn.js";
import { fold, UNSPACED } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";
import type { TimeLimit } from "../text/patterns.js";
import { appliesTo, bestOf } from "./matching.js";
import { Picker } from "./picker.js";
import { type Entry, FALLBACKS, type ScenarioIndex } from "./scenario-index.js";
import { readTriggers } from "./triggers.js";

/** Trying every pattern on every example takes quadratic time, so past this many, only the first count as rivals. */
const MOST_RIVAL_PATTERNS = 100;

const wordsIn = (text: string): string[] => fold(text).match(/[\p{L}\p{N}]+/gu) ?? [];

/** Gives the scenarios that may match a prompt, so that it need not be tried on all of them. */
function rivalFinder(entries: Entry[]): (prompt: string) => Entry[] {
  const byWord = new Map<string, Entry[]>();
  const always = entries.filter(({ pattern }) => pattern).slice(0, MOST_RIVAL_PATTERNS);
  const sharers = (word: string): number => byWord.get(word)?.length ?? 0;
  for (const entry of entries) {
    const slotted = entry.slotKeywords.map(({ written }) => written.replace(/\{.*?\}/g, " "));
    for (const keyword of [...entry.needles, ...entry.nameNeedles, ...slotted]) {
      const [rarest] = wordsIn(keyword).sort((a, b) => sharers(a) - sharers(b));
      if (rarest === undefined || UNSPACED.test(keyword)) always.push(entry);
      else if (!byWord.get(rarest)?.push(entry)) byWord.set(rarest, [entry]);
    }
  }
  return (prompt) => [...always, ...wordsIn(prompt).flatMap((word) => byWord.get(word) ?? [])];
}

/** The turn at which a scenario could first match on a route, if it can match there at all. */
function firstTurnOn({ name, history }: Route, { routes, when }: Entry): number | undefined {
  const least = history === "thread" || when?.after ? 2 : 1;
  const turn = when?.turn ?? least;
  return routes.includes(name) && turn >= least && (history !== "none" || turn === 1) ? turn : undefined;
}

/** `field` is where in its file a problem belongs. */
export function unpickedScenarios(scenarios: ScenarioIndex, timeLimit?: TimeLimit): (Problem & { field: string })[] {
  const all = [...scenarios.entries.values()];
  const own = all.filter(
    ({ bundled, scenario }) => !bundled && !scenario.isFromBackend && !FALLBACKS.includes(scenario.name),
  );
  if (own.length === 0) return [];
  // A prompt shows nothing else of a request, so conditions are taken to hold for the scenario in question alone.
  const rivalsFor = rivalFinder(all.filter(({ when }) => !when?.if && !when?.after));

  function pickedBy(text: string, entry: Entry, route: Route): string {
    const { prompt, name } = readTriggers(text, scenarios);
    const turn = { route, number: firstTurnOn(route, entry) ?? 1 };
    const rivals = new Set([entry, ...rivalsFor(prompt).filter((rival) => appliesTo(rival, turn))]);
    const picker = new Picker(scenarios, timeLimit);
    return (
      name ??
      bestOf(picker.wordMatches([...rivals], prompt, route.name), () => true)?.entry.scenario.name ??
      route.fallback
    );
  }

  function mistakeOf(entry: Entry): [field: string, message: string] | undefined {
    const { scenario, when, keywords, pattern } = entry;
    const isOther = (name: string): boolean => fold(name) !== fold(scenario.name);
    const unknown = [when?.after ?? []].flat().find((name) => !scenarios.entries.has(fold(name)));
    if (unknown !== undefined)
      return [
        "after",
        `"after" names ${show(unknown)}, which is no scenario.${didYouMean(unknown, scenarios.entries.keys())}`,
      ];
    const routes = ROUTES.filter((route) => firstTurnOn(route, entry) !== undefined);
    const last = routes.at(-1);
    if (!last) {
      const why = 'an answer is always turn 1, and a follow-up or a scenario with "after" never is';
      return [
        "(turn|after|routes)",
        `no prompt can pick this scenario, because ${why}. Change its "routes" or its "turn".`,
      ];
    }
    const picked = scenario.example === undefined ? scenario.name : pickedBy(scenario.example, entry, last);
    if (isOther(picked))
      return [
        "example",
        `its example ${show(scenario.example)} picks ${show(picked)}. Change the example or the keywords.`,
      ];
    const prompts = pattern ? [] : keywords.map((keyword) => keyword.replace(/\{.*?\}/g, "x"));
    const isBeaten = prompts.every((prompt) => routes.every((route) => isOther(pickedBy(prompt, entry, route))));
    if (prompts[0] === undefined || !isBeaten) return undefined;
    const beaten = `${show(keywords[0])} picks ${show(pickedBy(prompts[0], entry, last))}`;
    return ["keywords", `no keyword picks this scenario: ${beaten}. Change the keywords, or raise "when.priority".`];
  }

  return own.flatMap((entry) => {
    const mistake = mistakeOf(entry);
    return mistake ? [{ ...warning(fileError(entry.scenario.source, mistake[1])), field: mistake[0] }] : [];
  });
}
