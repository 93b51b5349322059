import { visibleHeaders } from "../routes/http.js";
import type { RouteName, Turn } from "../routes/turn.js";
import { type Condition, scenarioHolds } from "../steps/conditions.js";
import { createFiller } from "../steps/placeholders.js";
import { valuesOf } from "../steps/values.js";
import { fold, hasKeyword, normalized } from "../text/keywords.js";
import { reasonOf, show } from "../text/messages.js";
import {
  LONGEST_MATCHED,
  patternTrier,
  SLOW_PATTERN_ADVICE,
  type TimeLimit,
  TOO_SLOW,
  type TryPatterns,
} from "../text/patterns.js";
import { captureSlots } from "../text/slots.js";
import type { Entry, ScenarioIndex } from "./scenario-index.js";

/** One way in which a prompt fits a scenario. */
export interface Match {
  entry: Entry;
  length: number;
  why: string;
  /** The words that the scenario's author wrote, folded. */
  words: string;
  captured: Record<string, string>;
}

/** Setting a time limit costs more than the bundled patterns can take on a prompt of this length. */
const SHORT_PROMPT = 500;

function groupsOf(found: RegExpExecArray): Record<string, string> {
  const groups = [...found.entries(), ...Object.entries(found.groups ?? {})];
  return Object.fromEntries(groups.filter(([, text]) => text !== undefined));
}

/** The matched words that the pattern spells out. Whatever a `.*` takes is not the scenario's own. */
function wordsOfPattern({ when }: Entry, [matched]: RegExpExecArray): string {
  const source = fold(when?.pattern ?? "");
  const words = fold(matched.slice(0, SHORT_PROMPT)).match(/\p{L}+/gu) ?? [];
  return words.filter((word) => source.includes(word)).join(" ");
}

/** Tests scenarios against one request. Its patterns share one allowance of time. */
export class Picker {
  readonly scenarios: ScenarioIndex;
  /** Why scenarios were skipped. */
  readonly warnings = new Set<string>();
  readonly #tryPatterns: TryPatterns;

  constructor(scenarios: ScenarioIndex, timeLimit: TimeLimit | undefined) {
    this.scenarios = scenarios;
    this.#tryPatterns = patternTrier(timeLimit);
  }

  /** Every keyword and pattern of these scenarios that a prompt has. A scenario's matches share what they capture. */
  wordMatches(entries: Entry[], whole: string, route: RouteName): Match[] {
    const prompt = whole.slice(0, LONGEST_MATCHED);
    const [folded, tidy] = [fold(prompt), normalized(prompt)];
    const patterned = entries.filter(({ pattern }) => pattern);
    const isSafe = prompt.length <= SHORT_PROMPT && patterned.every(({ bundled }) => bundled);
    const patterns = patterned.flatMap(({ pattern }) => pattern ?? []);
    const outcomes = (isSafe ? patternTrier() : this.#tryPatterns)(patterns, prompt).values();

    return entries.flatMap((entry) => {
      const matches: Match[] = [];
      const add = (length: number, why: string, words: string, captured = {}): number =>
        matches.push({ entry, length, why, words, captured });
      const addKeyword = (needle: string): unknown =>
        hasKeyword(folded, needle) && add(needle.length, `keyword "${needle}"`, needle);
      const found = entry.pattern && outcomes.next().value;
      entry.nameNeedles.forEach(addKeyword);
      if (entry.nameNeedles.length > 0 && ![entry.when?.routes ?? route].flat().includes(route)) return matches;
      if (entry.takesAnyPrompt) add(0, entry.when?.if ? "condition" : "after an earlier answer", "");
      entry.needles.forEach(addKeyword);
      for (const keyword of entry.slotKeywords) {
        const captured = captureSlots(keyword, tidy);
        if (captured) add(keyword.length, `keyword "${keyword.written}"`, fold(keyword.written), captured);
      }
      if (found === TOO_SLOW) this.#skip(entry, `its pattern took too long. ${SLOW_PATTERN_ADVICE}`);
      else if (found)
        add(found[0].length, `pattern ${entry.when?.pattern}`, wordsOfPattern(entry, found), groupsOf(found));
      if (matches.length < 2) return matches;
      const captured = Object.assign({}, ...matches.sort((a, b) => a.length - b.length).map((one) => one.captured));
      return matches.map((one) => ({ ...one, captured }));
    });
  }

  /** A condition that throws fails, with a warning. */
  holds(condition: Condition, entry: Entry, turn: Turn): boolean {
    const values = { ...valuesOf(turn), messages: turn.messages };
    const showsHeader = (name: string): boolean => name in visibleHeaders(turn.request, turn.shownHeaders);
    const warn = (message: string): void => void this.warnings.add(`In ${show(entry.scenario.name)}, ${message}`);
    try {
      const fill = createFiller(values, { showsHeader });
      return scenarioHolds(condition, values, { fill, warn, tryPatterns: this.#tryPatterns });
    } catch (error) {
      this.#skip(entry, `its condition threw: ${reasonOf(error)}`);
      return false;
    }
  }

  #skip({ scenario }: Entry, reason: string): void {
    this.warnings.add(`The scenario ${show(scenario.name)} was skipped, because ${reason}`);
  }
}
