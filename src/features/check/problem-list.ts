import type { Problem } from "../../core/data/problem.js";
import { type Rule, severityOf } from "../../core/protocol/rules.js";
import type { RequestProblem } from "../../core/request-rules/rule.js";

export type Place = Pick<Problem, "event" | "line" | "column">;

/** What `check` says of one file or URL. */
export interface Verdict {
  source: string;
  ok: boolean;
  problems: Problem[];
}

/** The limit for each severity. It bounds the memory for a huge recording that is wrong throughout. */
const MOST_LISTED = 1000;
const LONGEST_MESSAGE = 500;

/** Gathers problems. Warnings of one kind are grouped, and so is an error that comes again at once. */
export class ProblemList {
  readonly list: Problem[] = [];
  readonly #groups = new Map<string, Problem>();
  readonly #listed = { error: 0, warning: 0 };
  #lastError: Problem | undefined;

  get ok(): boolean {
    return this.#listed.error === 0;
  }

  add(rule: Rule, message: string, place: Place = {}): void {
    this.addProblem({ rule, severity: severityOf(rule), message }, place);
  }

  addProblem({ rule, severity, message: whole }: RequestProblem, place: Place = {}): void {
    // A long message is cut in the middle, because an id in it may be huge and the fix is at its end.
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
    const problem = { severity, rule, message, ...place };
    this.list.push(problem);
    this.#listed[severity]++;
    if (key) this.#groups.set(key, problem);
    else this.#lastError = problem;
  }

  verdict(source: string): Verdict {
    return { source, ok: this.ok, problems: this.list };
  }
}
