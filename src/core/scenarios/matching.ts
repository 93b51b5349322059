import { distance } from "fastest-levenshtein";
import type { Continuation } from "../conversation/replies.js";
import { fitsKept } from "../credentials/hidden.js";
import type { Responder } from "../responders/responder.js";
import { HttpError } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import { fold, hasKeyword } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import type { Match, Picker } from "./picker.js";
import { nearness, placeOf } from "./recorded-place.js";
import type { Scenario } from "./scenario.js";
import type { Entry, ScenarioIndex } from "./scenario-index.js";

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
  /** The scenario's own words that the prompt has. */
  words?: string;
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
  let answered: Set<string> | undefined;
  const hasAnswered = (name: string): boolean => {
    answered ??= new Set([...(turn.answeredBy?.().values() ?? [])].map(fold));
    return answered.has(fold(name));
  };
  const entries = [...picker.scenarios.entries.values()].filter(
    (entry) =>
      appliesTo(entry, turn) && (entry.when?.after === undefined || [entry.when.after].flat().some(hasAnswered)),
  );
  const best = bestOf(
    picker.wordMatches(entries, turn.prompt, turn.route.name),
    ({ entry, captured }) => !entry.when?.if || picker.holds(entry.when.if, entry, { ...turn, match: captured }),
  );
  if (best)
    return { responder: best.entry.scenario, why: best.why, by: "words", match: best.captured, words: best.words };
  return { ...named(picker.scenarios, turn.route.fallback, "The route"), why: "no keyword", by: "nothing" };
}

/** The highest match that holds. A tester's word gives way to a user's scenario whose own words have it. */
export function bestOf(matches: Match[], holds: (match: Match) => boolean): Match | undefined {
  const ranked = matches.toSorted(byRank);
  const best = ranked.find(holds);
  if (!best?.entry.isTesterWord) return best;
  const hasWord = ({ entry, words }: Match): boolean =>
    !entry.bundled && !entry.isTesterWord && hasKeyword(words, best.words);
  return ranked.find((match) => hasWord(match) && holds(match)) ?? best;
}

export function appliesTo(
  { routes, when, isByNameOnly }: Entry,
  { route, number }: Pick<Turn, "route" | "number">,
): boolean {
  return !isByNameOnly && routes.includes(route.name) && (when?.turn ?? number) === number;
}

function recordingOf(scenarios: ScenarioIndex, turn: Turn): Scenario | undefined {
  const { entries } = scenarios;
  const candidates = [...entries.values()].filter((entry) => entry.scenario.recorded && appliesTo(entry, turn));
  if (candidates.length === 0 || turn.prompt.length > LONGEST_MATCHED) return undefined;
  const folded = fold(turn.prompt);
  const recordings = candidates
    .map(({ scenario }) => scenario)
    .filter(({ recorded }) => folded && fitsKept(recorded?.prompt, folded));
  const place = recordings.length > 1 ? placeOf(turn, scenarios) : {};
  const rankOf = ({ recorded }: Scenario): number => nearness(recorded ?? {}, place) - (recorded?.hasFaults ? 0.5 : 0);
  // Of several recordings of one prompt in one place, `record` gives the latest the highest number.
  return recordings.sort((a, b) => rankOf(b) - rankOf(a) || b.name.localeCompare(a.name, "en", { numeric: true }))[0];
}

function byRank(a: Match, b: Match): number {
  return (
    Number(!a.entry.isOverlay) - Number(!b.entry.isOverlay) ||
    (b.entry.when?.priority ?? 0) - (a.entry.when?.priority ?? 0) ||
    Number(a.entry.takesAnyPrompt) - Number(b.entry.takesAnyPrompt) ||
    Number(a.entry.bundled) - Number(b.entry.bundled) ||
    b.length - a.length ||
    Number(!a.entry.when?.after) - Number(!b.entry.when?.after) ||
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
