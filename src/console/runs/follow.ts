import { useEffect, useState } from "preact/hooks";
import type { Run, RunSummary } from "../../core/engine/run.js";
import { asFailure, OFTEN, PRIVATE, repeat, request } from "../client/api.js";
import { Reading } from "../reading/reading.js";

export function isGoing({ status }: Pick<RunSummary, "status">): boolean {
  return status === "streaming" || status === "paused";
}

export function runPath(id: string): string {
  return `${PRIVATE}/runs/${encodeURIComponent(id)}`;
}

interface Followed {
  /** Its events are in `reading`. */
  run?: Omit<Run, "events">;
  reading?: Reading;
  gone?: boolean;
}

/** One run of the journal, to its end. Each event is fetched once. */
export function useRun(id: string): Followed {
  const [followed, setFollowed] = useState<Followed>({});
  useEffect(() => {
    let reading: Reading | undefined;
    let body: Run["request"] = null;
    return repeat(OFTEN, async () => {
      try {
        const answer = await request<Run>("GET", runPath(id) + (reading ? `?from=${reading.rows.length}` : ""));
        if (!answer) return true;
        const { events, ...run } = answer;
        body ??= run.request;
        reading ??= new Reading(body);
        for (const event of events) reading.add(event);
        setFollowed({ run: { ...run, request: body }, reading });
        return isGoing(run);
      } catch (error) {
        // Any other failure is the whole page's, which says so.
        const gone = asFailure(error).code === "unknown_run";
        if (gone) setFollowed({ gone });
        return !gone;
      }
    });
  }, [id]);
  return followed;
}
