import { type Rule, severityOf } from "../../core/protocol/rules.js";

export interface Place {
  /** Counted from 1. */
  event?: number;
  line?: number;
  column?: number;
}

/** A broken rule. Its message says what is wrong and how to fix it. */
export interface Finding extends Place {
  severity: "error" | "warning";
  rule: Rule;
  message: string;
  /** How often it was met, if more than once. Its place is the first. */
  count?: number;
}

/** What `check` says of one file or URL. */
export interface Verdict {
  source: string;
  ok: boolean;
  problems: Finding[];
}

/** Of each severity. It bounds the memory for a huge recording that is wrong throughout. */
const MOST_LISTED = 1000;
const LONGEST_MESSAGE = 500;

/** Gathers findings. Warnings of one kind are grouped, and so is an error that comes again at once. */
export class Findings {
  readonly list: Finding[] = [];
  readonly #groups = new Map<string, Finding>();
  readonly #listed = { error: 0, warning: 0 };
  #lastError: Finding | undefined;

  get ok(): boolean {
    return this.#listed.error === 0;
  }

  add(rule: Rule, whole: string, place: Place = {}): void {
    const severity = severityOf(rule);
    // An id may be as long as its event. The fix is at the end.
    const half = LONGEST_MESSAGE / 2;
    let message =
      whole.length > LONGEST_MESSAGE ? [...whole.slice(0, half), "…", ...whole.slice(-half)].join("") : whole;
    let key = severity === "error" ? "" : rule === "repeated-id" ? rule : message;
    if (this.#listed[severity] >= MOST_LISTED && !this.#groups.has(key)) {
      key = `${severity} ${rule}`;
      message = `More breaches of this rule are counted, not listed. Fix the first ${MOST_LISTED}, and check again.`;
    }
    const group = key ? this.#groups.get(key) : this.#lastError;
    if (group && (key || group.message === message)) {
      group.count = (group.count ?? 1) + 1;
      return;
    }
    const finding = { severity, rule, message, ...place };
    this.list.push(finding);
    this.#listed[severity]++;
    if (key) this.#groups.set(key, finding);
    else this.#lastError = finding;
  }

  verdict(source: string): Verdict {
    return { source, ok: this.ok, problems: this.list };
  }
}
