import { distance } from "fastest-levenshtein";
import { fitsKept } from "../credentials/hidden.js";
import { fileError, type Problem } from "../data/problem.js";
import type { Responder } from "../responders/responder.js";
import { HttpError } from "../routes/http.js";
import { ROUTES } from "../routes/index.js";
import type { Continuation, Turn } from "../routes/turn.js";
import { fold } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";
import { LONGEST_MATCHED, type TimeLimit } from "../text/patterns.js";
import { SAMPLE_TURN } from "./check-branches.js";
import { type Match, Picker } from "./picker.js";
import type { Scenario } from "./scenario.js";
import { type Entry, FALLBACKS, type ScenarioIndex } from "./scenario-index.js";
import { readTriggers } from "./triggers.js";

/** Who answers a turn. */
export interface Choice {
  responder: Responder | Scenario;
  /** For the log and the journal. */
  why: string;
  /** `nothing` is a prompt with no keyword, or an id that no scenario waits for. */
  by: "continuation" | "name" | "words" | "nothing" | "mock";
  warning?: string;
  /** What the prompt's slots or groups hold, when its words made the choice. */
  match?: Record<string, string>;
  /** What the scenario goes on from, when that is not all that the request brings. */
  continuation?: Continuation;
}

/** Finds a scenario by name, or throws an HttpError with near names. `where` says who gave the name. */
export function named(scenarios: ScenarioIndex, name: string, where: string): Choice {
  const entry = scenarios.entries.get(fold(name)) ?? scenarios.entries.get(fold(name.replace(/^#/, "")));
  if (entry) return { responder: entry.scenario, why: where, by: "name" };
  const names = [...scenarios.entries.values()].map(({ scenario }) => scenario.name);
  const hint = didYouMean(name, names) || ` Some of the names: ${names.slice(-12).join(", ")}.`;
  throw new HttpError(
    400,
    "unknown_scenario",
    `${where} names the scenario ${show(name)}, which does not exist.${hint}`,
  );
}

/** The scenario that the prompt's words and the request's values pick, or else the route's fallback. */
export function matched(picker: Picker, turn: Turn): Choice {
  const recording = recordingOf(picker.scenarios, turn);
  if (recording) return { responder: recording, why: "recorded prompt", by: "words" };
  const entries = [...picker.scenarios.entries.values()].filter((entry) => appliesTo(entry, turn));
  const ranked = picker.wordMatches(entries, turn.prompt).sort(byRank);
  const best = ranked.find(
    ({ entry, captured }) => !entry.when?.if || picker.holds(entry.when.if, entry, { ...turn, match: captured }),
  );
  if (best) return { responder: best.entry.scenario, why: best.why, by: "words", match: best.captured };
  return { ...named(picker.scenarios, turn.route.fallback, "The route"), why: "no keyword", by: "nothing" };
}

function appliesTo({ routes, when }: Entry, { route, number }: Turn): boolean {
  return routes.includes(route.name) && (when?.turn ?? number) === number;
}

function recordingOf({ entries }: ScenarioIndex, turn: Turn): Scenario | undefined {
  const candidates = [...entries.values()].filter((entry) => entry.scenario.recorded && appliesTo(entry, turn));
  if (candidates.length === 0 || turn.prompt.length > LONGEST_MATCHED) return undefined;
  const folded = fold(turn.prompt);
  const recordings = candidates
    .map(({ scenario }) => scenario)
    .filter(({ recorded }) => folded && fitsKept(recorded?.prompt, folded));
  // Of several recordings of one prompt, `record` gives the latest the highest number.
  recordings.sort((a, b) => b.name.localeCompare(a.name, "en", { numeric: true }));
  return recordings.find(({ recorded }) => recorded?.turn === turn.number) ?? recordings[0];
}

function byRank(a: Match, b: Match): number {
  return (
    Number(!a.entry.isOverlay) - Number(!b.entry.isOverlay) ||
    (b.entry.when?.priority ?? 0) - (a.entry.when?.priority ?? 0) ||
    Number(a.entry.takesAnyPrompt) - Number(b.entry.takesAnyPrompt) ||
    Number(a.entry.bundled) - Number(b.entry.bundled) ||
    b.length - a.length ||
    Number(!a.entry.when?.if) - Number(!b.entry.when?.if) ||
    (fold(a.entry.scenario.name) < fold(b.entry.scenario.name) ? -1 : 1)
  );
}

/** What `strict` answers to a prompt that nothing matches. */
export function noMatch({ scenarios }: Picker, turn: Turn): HttpError {
  const entries = [...scenarios.entries.values()].sort((a, b) => Number(a.bundled) - Number(b.bundled));
  const keywords = [...new Set(entries.flatMap((entry) => entry.keywords))];
  const words =
    fold(turn.prompt.slice(0, 500))
      .match(/[\p{L}\p{N}]{3,}/gu)
      ?.slice(0, 30) ?? [];
  const near = keywords.filter((keyword) => {
    const own = fold(keyword)
      .split(" ")
      .filter((word) => word.length > 3 || word === fold(keyword));
    return words.some((word) => own.some((one) => distance(word, one) <= Math.ceil(one.length / 4)));
  });
  const hint = `${near.length > 0 ? "Near" : "Some"} keywords: ${(near.length > 0 ? near : keywords).slice(0, 8).map(show).join(", ")}.`;
  const message = `No scenario matches ${show(turn.prompt)} on the ${turn.route.name} route, and strict is on. ${hint}`;
  return new HttpError(404, "no_match", message);
}

/** Warns of each of the user's scenarios whose `example` picks another. */
export function exampleProblems(scenarios: ScenarioIndex, timeLimit?: TimeLimit): Problem[] {
  const picker = new Picker(scenarios, timeLimit);
  return [...scenarios.entries.values()].flatMap(({ scenario, bundled, routes, when }): Problem[] => {
    const { name, example, source, recorded } = scenario;
    const route = ROUTES.findLast((one) => routes.includes(one.name));
    if (bundled || recorded || example === undefined || !route || FALLBACKS.includes(name)) return [];
    const { prompt, name: typed } = readTriggers(example, scenarios);
    // An example is only a prompt, so conditions on the request are taken to hold for it alone.
    const turn = { ...SAMPLE_TURN, route, number: when?.turn ?? 1 };
    const rivals = [...scenarios.entries.values()].filter(
      (entry) => entry.scenario === scenario || (appliesTo(entry, turn) && !entry.when?.if),
    );
    const matches = typed ? [] : picker.wordMatches(rivals, prompt).sort(byRank);
    const picked = typed ?? matches[0]?.entry.scenario.name ?? route.fallback;
    if (fold(picked) === fold(name)) return [];
    const message = `its example ${show(example)} picks ${show(picked)}. Change the example or the keywords.`;
    return [{ ...fileError(source, message), severity: "warning" }];
  });
}
