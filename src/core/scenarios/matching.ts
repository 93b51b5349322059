import { fileError, type Problem } from "../data/problem.js";
import type { Responder } from "../responders/responder.js";
import { HttpError } from "../routes/http.js";
import { ROUTES } from "../routes/index.js";
import { resumeIdOf, type Turn } from "../routes/turn.js";
import { fold, hasKeyword } from "../text/keywords.js";
import { didYouMean, show } from "../text/messages.js";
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
}

/** Answers a tool result or a resume that no scenario is waiting for. */
export const ACKNOWLEDGEMENT = "acknowledge";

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

/** Finds the scenario that waits for one of these tool calls or interrupts. */
export function continued(scenarios: ScenarioIndex, ids: string[]): Choice {
  for (const id of ids) {
    const responder = scenarios.byResumeId.get(resumeIdOf(id));
    if (responder) return { responder, why: "continues", by: "continuation" };
  }
  const warning = `No scenario waits for ${show(ids[0])}: the id is from elsewhere, or the scenario has changed.`;
  return { ...named(scenarios, ACKNOWLEDGEMENT, "The mock"), why: "unknown id", by: "nothing", warning };
}

interface Match {
  entry: Entry;
  length: number;
  why: string;
}

/** The scenario that the prompt's words pick, or else the route's fallback. */
export function matched(scenarios: ScenarioIndex, turn: Turn): Choice {
  const folded = fold(turn.prompt);
  const matches: Match[] = [];
  const recordings: Scenario[] = [];
  for (const entry of scenarios.entries.values()) {
    if (!entry.routes.includes(turn.route.name) || (entry.when?.turn ?? turn.number) !== turn.number) continue;
    if (folded && entry.scenario.recorded?.prompt === folded) recordings.push(entry.scenario);
    for (const needle of entry.needles) {
      if (hasKeyword(folded, needle)) matches.push({ entry, length: needle.length, why: `keyword "${needle}"` });
    }
    const found = entry.pattern?.exec(turn.prompt);
    if (found) matches.push({ entry, length: found[0].length, why: `pattern ${entry.when?.pattern}` });
  }
  // Of several recordings of one prompt, `record` gives the latest the highest number.
  recordings.sort((a, b) => b.name.localeCompare(a.name, "en", { numeric: true }));
  const recording = recordings.find(({ recorded }) => recorded?.turn === turn.number) ?? recordings[0];
  if (recording) return { responder: recording, why: "recorded prompt", by: "words" };
  const [best] = matches.sort(byRank);
  if (best) return { responder: best.entry.scenario, why: best.why, by: "words" };
  return { ...named(scenarios, turn.route.fallback, "The route"), why: "no keyword", by: "nothing" };
}

function byRank(a: Match, b: Match): number {
  return (
    (b.entry.when?.priority ?? 0) - (a.entry.when?.priority ?? 0) ||
    Number(!a.entry.isOverlay) - Number(!b.entry.isOverlay) ||
    Number(a.entry.bundled) - Number(b.entry.bundled) ||
    b.length - a.length ||
    (fold(a.entry.scenario.name) < fold(b.entry.scenario.name) ? -1 : 1)
  );
}

/** These answer when nothing else does, and need no keyword. */
const FALLBACKS = [...ROUTES.map(({ fallback }) => fallback), ACKNOWLEDGEMENT];

/** Warns of a file such as plan.md, whose name is no keyword because it happens to be a bundled scenario's. */
export function unreachableScenarios(own: Scenario[], bundled: Scenario[]): Problem[] {
  const byNameOnly = new Set(
    bundled
      .filter(({ name, when }) => String(when?.keywords) === "" && !when?.pattern && !FALLBACKS.includes(name))
      .map(({ name }) => fold(name)),
  );
  return own
    .filter(({ name, when }) => !when && byNameOnly.has(fold(name)))
    .map(({ name, source }) => {
      const message = `this replaces the bundled "${name}", which only #${name} picks. For a keyword, add "when: { keywords: [${name}] }".`;
      return { ...fileError(source, message), severity: "warning" };
    });
}
