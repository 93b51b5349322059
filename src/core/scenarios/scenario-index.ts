import { agentRoute } from "../routes/agent.js";
import { ROUTES } from "../routes/index.js";
import { ROUTE_NAMES, type RouteName } from "../routes/turn.js";
import { fold } from "../text/keywords.js";
import { compilePattern } from "../text/patterns.js";
import { readSlots, type SlotKeyword } from "../text/slots.js";
import type { Scenario } from "./scenario.js";
import type { CheckedDefinition } from "./schema.js";

/** A scenario with what picks it, which it may inherit from the scenario that it replaces. */
export interface Entry {
  scenario: Scenario;
  bundled: boolean;
  /** Set for one that `mock.use` added. */
  isOverlay?: boolean;
  when: CheckedDefinition["when"];
  /** As written, for lists. */
  keywords: string[];
  /** Folded, for matching. */
  needles: string[];
  slotKeywords: SlotKeyword[];
  /** The folded forms of its name, when that picks it on every route besides what it inherits. */
  nameNeedles: string[];
  /** Set when its keyword is one that testers type into any prompt, as `error` is. */
  isTesterWord: boolean;
  /** Set when the bundled scenarios' words pick nothing. */
  isByNameOnly?: boolean;
  /** It has `if` or `after`, and no keywords or pattern. */
  takesAnyPrompt: boolean;
  pattern: RegExp | undefined;
  /** The routes on which anything picks it. */
  routes: readonly RouteName[];
}

export interface ScenarioIndex {
  /** Set in front of a real backend, where a `#tag` in mid-sentence is text. */
  isStrictWithTags?: boolean;
  /** By folded name. */
  entries: Map<string, Entry>;
  /** By name, even those that the user has replaced. */
  bundled: Map<string, Scenario>;
  byResumeId: Map<string, Scenario>;
}

/** Answers a tool result, a resume or an action that no scenario is waiting for. */
export const ACKNOWLEDGEMENT = "acknowledge";

/** These answer when nothing else does, and need no keyword. */
export const FALLBACKS = [...ROUTES.map(({ fallback }) => fallback), ACKNOWLEDGEMENT];

/** A bundled scenario that only its name picks passes nothing on, so that a user's plan.md is picked by "plan". */
function inheritedWhen(replaced: Entry | undefined): Entry["when"] {
  const isByNameOnly = replaced?.bundled && replaced.keywords.length === 0 && !replaced.pattern;
  return isByNameOnly && !FALLBACKS.includes(replaced.scenario.name) ? undefined : replaced?.when;
}

/** Lays the user's scenarios over the bundled ones. Of two with one name, the later replaces the earlier. */
export function createIndex(bundled: Scenario[], own: Scenario[]): ScenarioIndex {
  const entries = new Map<string, Entry>();
  const add = (scenario: Scenario, isBundled: boolean): void => {
    const key = fold(scenario.name);
    const replaced = entries.get(key);
    const inherited = scenario.when ? undefined : inheritedWhen(replaced);
    const entry = createEntry(scenario, scenario.when ?? inherited, isBundled);
    entries.set(key, inherited && !FALLBACKS.includes(key) ? alsoByName(entry, replaced) : entry);
  };
  for (const scenario of bundled) add(scenario, true);
  for (const scenario of own) add(scenario, false);

  const byResumeId = new Map(
    [...entries.values()].flatMap(({ scenario }) => scenario.resumeIds.map((id) => [id, scenario] as const)),
  );
  const index = { entries, byResumeId, bundled: new Map(bundled.map((scenario) => [scenario.name, scenario])) };
  // Someone who has written their own default answer wants it for every question that their other files do not take.
  return entries.get(agentRoute.fallback)?.bundled === false ? withBundledByNameOnly(index) : index;
}

function alsoByName(entry: Entry, replaced: Entry | undefined): Entry {
  const byName = createEntry(entry.scenario, undefined, entry.bundled);
  const keywords = [...new Set([...entry.keywords, ...byName.keywords])];
  return {
    ...entry,
    keywords,
    nameNeedles: byName.needles,
    routes: ROUTE_NAMES,
    isTesterWord: !!replaced?.isTesterWord,
  };
}

export function withBundledByNameOnly(index: ScenarioIndex, keepsTesterWords = true): ScenarioIndex {
  const entries = [...index.entries].map(([key, entry]): [string, Entry] => [
    key,
    entry.bundled && !(keepsTesterWords && entry.isTesterWord) ? { ...entry, keywords: [], isByNameOnly: true } : entry,
  ]);
  return { ...index, entries: new Map(entries) };
}

/** Leaves out what a real backend has said. */
export function withoutRecordings(index: ScenarioIndex): ScenarioIndex {
  return {
    ...index,
    entries: new Map([...index.entries].filter(([, { scenario }]) => !scenario.isFromBackend)),
    byResumeId: new Map([...index.byResumeId].filter(([, scenario]) => !scenario.isFromBackend)),
  };
}

/** Adds scenarios that outrank all the others, as `mock.use` promises. */
export function layOver({ entries, bundled }: ScenarioIndex, scenarios: Scenario[]): ScenarioIndex {
  const own = [...entries.values()]
    .filter((entry) => !entry.bundled)
    // One that inherits from a bundled scenario does so again.
    .map(({ scenario, when }) => (when === bundled.get(fold(scenario.name))?.when ? scenario : { ...scenario, when }));
  const index = createIndex([...bundled.values()], [...own, ...scenarios]);
  for (const entry of index.entries.values()) entry.isOverlay = scenarios.includes(entry.scenario);
  return index;
}

function createEntry(scenario: Scenario, when: Entry["when"], bundled: boolean): Entry {
  const hasNoWords = when?.keywords === undefined && when?.pattern === undefined;
  const takesAnyPrompt = hasNoWords && (when?.if !== undefined || when?.after !== undefined);
  const byName = hasNoWords && !takesAnyPrompt;
  const written = byName ? [scenario.name.replace(/[-_]/g, " ")] : (when?.keywords ?? []);
  const keywords = Array.isArray(written) ? written.map(String) : String(written).split(/, +/);
  const slotKeywords = byName ? [] : keywords.flatMap((keyword) => readSlots(keyword) ?? []);
  const needles = [
    ...keywords.filter((keyword) => byName || !readSlots(keyword)),
    ...(byName ? [scenario.name, scenario.name.replaceAll("-", " ")] : []),
  ]
    .map(fold)
    .filter(Boolean);
  const pattern = when?.pattern === undefined ? undefined : compilePattern(when.pattern);
  const routes = when?.routes === undefined ? ROUTE_NAMES : [when.routes].flat();
  return {
    scenario,
    bundled,
    when,
    keywords,
    needles: [...new Set(needles)],
    nameNeedles: [],
    isTesterWord: bundled && (when?.priority ?? 0) > 0,
    slotKeywords,
    takesAnyPrompt,
    pattern,
    routes,
  };
}

/** The agents that scenarios name in `when.if.agent`. */
export function namedAgents({ entries }: ScenarioIndex): string[] {
  const names = [...entries.values()].flatMap(({ when }) => {
    const agent = typeof when?.if === "object" ? (when.if.agent ?? when.if["request.agent"]) : undefined;
    return typeof agent === "string" || typeof agent === "number" ? [String(agent)] : [];
  });
  return [...new Set(names)];
}

/** A scenario as lists show it. */
export interface Listing {
  name: string;
  description: string;
  example: string;
  keywords: string[];
  pattern?: string;
  after?: string[];
  routes: readonly RouteName[];
  bundled: boolean;
}

/** The user's scenarios, then the bundled ones, each by name. */
export function listScenarios({ entries }: ScenarioIndex): Listing[] {
  return [...entries.values()]
    .map(({ scenario: { name, description = "", example }, keywords, when, routes, bundled, isByNameOnly }) => {
      const needsName = isByNameOnly && !example?.includes("#") && !FALLBACKS.includes(name);
      const written = example && needsName ? `#${name} ${example}` : example;
      // By its name alone, a scenario would have nothing for its slots.
      const withSlots = keywords.find(readSlots)?.replace(/\{([^{}]+)\}/g, (_, slot: string) => slot.toUpperCase());
      const prompt = written ?? withSlots ?? (name.includes(" ") ? (keywords[0] ?? name) : `#${name}`);
      const pattern = isByNameOnly ? undefined : when?.pattern;
      const after = when?.after === undefined ? undefined : [when.after].flat();
      return { name, description, example: prompt, keywords, pattern, after, routes, bundled };
    })
    .sort((a, b) => Number(a.bundled) - Number(b.bundled) || (a.name < b.name ? -1 : 1));
}
