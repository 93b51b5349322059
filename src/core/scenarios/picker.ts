import { visibleHeaders } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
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
  captured: Record<string, string>;
}

/** Setting a time limit costs more than the bundled patterns can take on a prompt of this length. */
const SHORT_PROMPT = 500;

function groupsOf(found: RegExpExecArray): Record<string, string> {
  const groups = [...found.entries(), ...Object.entries(found.groups ?? {})];
  return Object.fromEntries(groups.filter(([, text]) => text !== undefined));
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
  wordMatches(entries: Entry[], whole: string): Match[] {
    const prompt = whole.slice(0, LONGEST_MATCHED);
    const [folded, tidy] = [fold(prompt), normalized(prompt)];
    const patterned = entries.filter(({ pattern }) => pattern);
    const isSafe = prompt.length <= SHORT_PROMPT && patterned.every(({ bundled }) => bundled);
    const patterns = patterned.flatMap(({ pattern }) => pattern ?? []);
    const outcomes = (isSafe ? patternTrier() : this.#tryPatterns)(patterns, prompt).values();

    return entries.flatMap((entry) => {
      const matches: Match[] = [];
      const add = (length: number, why: string, captured = {}): number =>
        matches.push({ entry, length, why, captured });
      if (entry.takesAnyPrompt) add(0, "condition");
      for (const needle of entry.needles) if (hasKeyword(folded, needle)) add(needle.length, `keyword "${needle}"`);
      for (const keyword of entry.slotKeywords) {
        const captured = captureSlots(keyword, tidy);
        if (captured) add(keyword.length, `keyword "${keyword.written}"`, captured);
      }
      const found = entry.pattern && outcomes.next().value;
      if (found === TOO_SLOW) this.#skip(entry, `its pattern took too long. ${SLOW_PATTERN_ADVICE}`);
      else if (found) add(found[0].length, `pattern ${entry.when?.pattern}`, groupsOf(found));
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
