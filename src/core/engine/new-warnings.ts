import type { RunSummary } from "./run.js";

const MOST_REMEMBERED = 2000;

/** Gives a run's warnings for a log. A thread's history comes with every turn, so each of its problems is said once. */
export function createWarningFilter(): (run: RunSummary) => string[] {
  const said = new Set<string>();
  return ({ threadId, problems, warnings }) =>
    warnings.filter((warning) => {
      if (!problems.some(({ message }) => message === warning)) return true;
      const key = `${threadId} ${warning}`;
      const isNew = !said.has(key);
      said.add(key);
      const [oldest = ""] = said;
      if (said.size > MOST_REMEMBERED) said.delete(oldest);
      return isNew;
    });
}
