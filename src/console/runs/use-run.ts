import { useEffect, useState } from "preact/hooks";
import type { Run, RunSummary } from "../../core/engine/run.js";
import { CONSOLE_API, FAST_POLL, poll, request } from "../client/api.js";
import { ParsedRun } from "../stream/parsed-run.js";

export function isGoing({ status }: Pick<RunSummary, "status">): boolean {
  return status === "streaming" || status === "paused";
}

export function runPath(id: string): string {
  return `${CONSOLE_API}/runs/${encodeURIComponent(id)}`;
}

interface Followed {
  /** Its events are in `parsed`. */
  run?: Omit<Run, "events">;
  parsed?: ParsedRun;
}

/** Follows one run of the journal to its end. Each event is fetched once. */
export function useRun(id: string): Followed {
  const [followed, setFollowed] = useState<Followed>({});
  useEffect(() => {
    let parsed: ParsedRun | undefined;
    let body: Run["request"] = null;
    return poll(FAST_POLL, async () => {
      try {
        const answer = await request<Run & { times: number[] }>(
          "GET",
          runPath(id) + (parsed ? `?from=${parsed.rows.length}` : ""),
        );
        if (!answer) return true;
        const { events, times, ...run } = answer;
        body ??= run.request;
        parsed ??= new ParsedRun(body);
        // The journal keeps events and not their line ends.
        parsed.hasCrlf = run.faults.includes("crlf") && parsed.rows.length + events.length > 0;
        for (const [index, event] of events.entries()) parsed.add(event, times[index]);
        setFollowed({ run: { ...run, request: body }, parsed });
        return isGoing(run);
      } catch {
        // The page says when the mock is not answering, and the list says when a run has gone.
        return true;
      }
    });
  }, [id]);
  return followed;
}
