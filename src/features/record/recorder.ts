import { isRecord, reasonOf, show } from "../../core/data/validation.js";
import type { PlanSettings } from "../../core/engine/choose.js";
import { proxiedRequest } from "../../core/fixtures/app-requests.js";
import { formatRecording } from "../../core/recordings/format.js";
import { MAX_BYTES } from "../../core/routes/body.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import { createScenario, type RunContext, type Scenario } from "../../core/scenarios/scenario.js";
import type { Library } from "../../core/scenarios/scenario-index.js";
import type { Source } from "../../core/stream/timing.js";
import { fingerprint } from "../../core/text/ids.js";
import type { Log } from "../../node/log.js";
import { hiding } from "../../upstream/secrets.js";
import { forwardedBody, forwardedHeaders, forwardedUrl } from "./forward.js";
import { Take } from "./recorded-run.js";
import { relay } from "./relay.js";
import { type Saved, save } from "./save.js";

export interface RecorderSettings {
  upstream: URL;
  out: string;
  library(): Library;
  /** The ids of the MCP servers whose apps the mock itself shows. */
  ownServers: string[];
  log: Log;
  /** Aborts when the recorder stops. */
  signal: AbortSignal;
}

/** A saved turn that a later request may continue. */
interface OpenTurn {
  threadId: unknown;
  takes: Take[];
  saved: Saved;
}

const MOST_OPEN_TURNS = 100;
const TOO_LARGE = "it is over 25 MB, and would not load";

/** Sends turns to the real backend and saves them. A scenario that is asked for by name still answers. */
export function createRecorder({
  upstream,
  out,
  library,
  ownServers,
  log,
  signal,
}: RecorderSettings): PlanSettings["divert"] {
  /** The latest first. */
  let open: OpenTurn[] = [];

  /** Returns why it was not saved, if it was not. */
  function keep(turn: Turn, prompt: string, take: Take): string | undefined {
    // Not `turn.threadId`, which is made up anew for a body that has none.
    const threadId = turn.body.threadId ?? turn.body.thread_id;
    const answered = turn.continuation?.ids ?? [];
    const earlier = open.find(
      (one) => one.threadId === threadId && answered.some((id) => one.takes.at(-1)?.ids.has(id)),
    );
    if (turn.continuation && !earlier) return "it continues a turn that was not recorded";
    const takes = [...(earlier?.takes ?? []), take];
    const events = takes.flatMap((one) => one.events);
    const waits = takes.map(({ wait }) => wait);
    const text = formatRecording({ route: turn.route.name, prompt, turn: turn.number, waits, events });
    if (Buffer.byteLength(text) > MAX_BYTES) return TOO_LARGE;
    try {
      const saved = save(out, prompt, text, library().entries.keys(), earlier?.saved);
      if (take.ids.size > 0) open = [{ threadId, takes, saved }, ...open].slice(0, MOST_OPEN_TURNS);
      log("info", `Saved ${saved.path}`, { file: saved.path });
      return undefined;
    } catch (error) {
      return reasonOf(error);
    }
  }

  function cues(run: RunContext): Source {
    const { request, turn } = run;
    const url = forwardedUrl(upstream, request, turn.route.name);
    const headers = forwardedHeaders(request);
    const hide = hiding(url, headers, [turn.threadId, turn.runId]);
    const take = new Take();
    const done = (failure: string | undefined): void => {
      // What an MCP App asks of its server is no turn of the conversation.
      if (proxiedRequest(turn) !== undefined) return;
      const prompt = hide(turn.prompt);
      let why = take.isEnded ? undefined : (failure ?? "the stream has no terminal event");
      why = take.size > MAX_BYTES ? TOO_LARGE : (why ?? keep(turn, prompt, take));
      if (why) log("warn", `${show(prompt)} was not saved: ${why}.`);
    };
    const outgoing = { method: "POST", headers, body: forwardedBody(request, library()), signal } as const;
    return relay({ url, request: outgoing, hide, hear: (frame, since) => take.hear(frame, since), done }, run);
  }

  const scenario: Scenario = { ...createScenario("upstream", "built in", { steps: [] }), cues };
  function isTheirs({ by }: Choice, turn: Turn): boolean {
    const proxied = proxiedRequest(turn);
    if (isRecord(proxied)) return !ownServers.some((id) => fingerprint(id) === proxied.serverHash);
    // A backend that is itself a mock makes ids that a scenario here may know too.
    const answersTheirs = turn.continuation?.ids.some((id) => open.some(({ takes }) => takes.at(-1)?.ids.has(id)));
    return answersTheirs || by === "words" || by === "nothing";
  }
  return (choice, turn) => (isTheirs(choice, turn) ? { scenario, why: "record", by: "mock" } : undefined);
}
