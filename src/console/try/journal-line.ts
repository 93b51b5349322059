import type { RunLine } from "../../server/console/data.js";
import type { Exchange } from "./exchange.js";

/** The journal's line for an exchange. */
export function lineOf({ id, parsed }: Exchange, runs: RunLine[]): RunLine | undefined {
  return runs.findLast(({ runId, query }) => runId === parsed.runId || query?.includes(id));
}
