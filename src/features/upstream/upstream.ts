import { credentialsInEvents, credentialsInHeaders } from "../../core/credentials/find.js";
import type { Hiding } from "../../core/credentials/hiding.js";
import { isRecord } from "../../core/data/json.js";
import { UPSTREAM } from "../../core/engine/run.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { FIXTURE_SERVER_ID } from "../../core/fixtures/tools.js";
import { awaitedIds } from "../../core/recordings/parts.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import { type ScenarioIndex, withBundledByNameOnly, withoutRecordings } from "../../core/scenarios/scenario-index.js";
import { fingerprint } from "../../core/text/ids.js";
import { fold } from "../../core/text/keywords.js";
import type { Upstream } from "../../node/load-mock.js";
import { forwardedBody, forwardedHeaders, forwardedUrl } from "./forward.js";
import { createHidings } from "./hiding.js";
import { RecordedRun } from "./recorded-run.js";
import { relay } from "./relay.js";

export interface UpstreamSettings {
  url: URL;
  /** The ids of the outside MCP servers whose apps the mock itself shows. */
  ownServers?: string[];
  /** Gets each run when it is over. With this, the backend answers whatever no `#name` asks for. */
  record?(turn: Turn, run: RecordedRun, hiding: Hiding, failure: string | undefined): void;
}

const MOST_AWAITED = 1000;

/** Sends the runs that are not the mock's to a real backend. */
export function createUpstream({ url, ownServers = [], record }: UpstreamSettings): Upstream {
  const hidingFor = createHidings(url);
  const closed = new AbortController();
  /** The calls and interrupts that the backend waits for. If it is itself a mock, a scenario here may know them too. */
  let awaited: string[] = [];
  /** The scenarios that each turn was chosen among, whose names are the triggers to take out of it. */
  const chosenAmong = new WeakMap<Turn["request"], ScenarioIndex>();

  function isTheirs(turn: Turn, { by, responder }: Choice, { entries }: ScenarioIndex): boolean {
    const appRequest = appRequestOf(turn);
    if (isRecord(appRequest))
      return (
        !responder.isFromBackend &&
        ![FIXTURE_SERVER_ID, ...ownServers].some((id) => fingerprint(id) === appRequest.serverHash)
      );
    if (turn.continuation?.ids.some((id) => awaited.includes(id))) return true;
    if (by !== "words" && by !== "nothing") return false;
    // The backend does not know a conversation that the mock began.
    const [first = UPSTREAM] = turn.route.history === "thread" ? (turn.answeredBy?.().values() ?? []) : [];
    if (first !== UPSTREAM) return false;
    return !!record || by === "nothing" || !!entries.get(fold(responder.name))?.bundled;
  }

  return {
    name: UPSTREAM,
    url,
    live: true,
    isFromBackend: true,
    hidingFor,
    close: () => closed.abort(),
    narrow: (scenarios) => (record ? withoutRecordings(scenarios) : withBundledByNameOnly(scenarios, false)),
    claim(turn, choice, scenarios) {
      chosenAmong.set(turn.request, scenarios);
      return isTheirs(turn, choice, scenarios) ? { why: record ? "record" : "no scenario of yours" } : undefined;
    },
    respond(turn, context) {
      const { request } = turn;
      const hiding = hidingFor(request);
      const run = new RecordedRun();
      const body = forwardedBody(request, chosenAmong.get(request) ?? { entries: new Map() });
      return relay(
        {
          url: forwardedUrl(url, request, turn.route.name),
          request: { method: "POST", headers: forwardedHeaders(request), body, signal: closed.signal },
          // The reply's headers may bring a new cookie, which its events then quote.
          answered: (headers) => void hiding.add(credentialsInHeaders(headers)),
          addFrame: (frame, sinceRequest) => run.addFrame(frame, sinceRequest),
          done(failure) {
            awaited = [...awaited, ...awaitedIds(run.events)].slice(-MOST_AWAITED);
            hiding.add(credentialsInEvents(run.events));
            record?.(turn, run, hiding, failure);
          },
        },
        context,
      );
    },
  };
}
