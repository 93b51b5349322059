import { isRecord, MAX_BYTES } from "../../core/data/json.js";
import type { InstalledResponder } from "../../core/engine/choose.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { formatRecording } from "../../core/recordings/format.js";
import type { RunContext } from "../../core/responders/responder.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import type { ScenarioIndex } from "../../core/scenarios/scenario-index.js";
import type { EventStream } from "../../core/stream/timing.js";
import { fingerprint } from "../../core/text/ids.js";
import { reasonOf, show } from "../../core/text/messages.js";
import type { Log } from "../../node/log.js";
import { hideCredentials } from "../../node/secrets.js";
import { forwardedBody, forwardedHeaders, forwardedUrl } from "./forward.js";
import { RecordedRun } from "./recorded-run.js";
import { relay } from "./relay.js";
import { type Saved, save } from "./save.js";

export interface RecorderSettings {
  upstream: URL;
  out: string;
  scenarios(): ScenarioIndex;
  /** The ids of the MCP servers whose apps the mock itself shows. */
  ownServers: string[];
  log: Log;
  /** Aborts when the recorder stops. */
  signal: AbortSignal;
}

/** A saved turn that a later request may continue. */
interface OpenTurn {
  threadId: unknown;
  runs: RecordedRun[];
  saved: Saved;
}

const MOST_OPEN_TURNS = 100;
const TOO_LARGE = "it is over 25 MB, and would not load";

/** Sends turns to the real backend and saves them. A scenario that is asked for by name still answers. */
export function createRecorder({
  upstream,
  out,
  scenarios,
  ownServers,
  log,
  signal,
}: RecorderSettings): InstalledResponder {
  /** The latest first. */
  let open: OpenTurn[] = [];

  /** Returns why it was not saved, if it was not. */
  function keep(turn: Turn, prompt: string, recorded: RecordedRun): string | undefined {
    // `turn.threadId` would not do, because a body without one gets a new id in every request.
    const threadId = turn.body.threadId ?? turn.body.thread_id;
    const answered = turn.continuation?.ids ?? [];
    const earlier = open.find(
      (one) => one.threadId === threadId && answered.some((id) => one.runs.at(-1)?.ids.has(id)),
    );
    if (turn.continuation && !earlier) return "it continues a turn that was not recorded";
    const runs = [...(earlier?.runs ?? []), recorded];
    const events = runs.flatMap((one) => one.events);
    const waits = runs.map(({ wait }) => wait);
    const text = formatRecording({ route: turn.route.name, prompt, turn: turn.number, waits, events });
    if (Buffer.byteLength(text) > MAX_BYTES) return TOO_LARGE;
    try {
      const saved = save(out, prompt, text, scenarios().entries.keys(), earlier?.saved);
      if (recorded.ids.size > 0) open = [{ threadId, runs, saved }, ...open].slice(0, MOST_OPEN_TURNS);
      log("info", `Saved ${saved.path}`, { file: saved.path });
      return undefined;
    } catch (error) {
      return reasonOf(error);
    }
  }

  function respond(turn: Turn, context: RunContext): EventStream {
    const { request } = turn;
    const url = forwardedUrl(upstream, request, turn.route.name);
    const headers = forwardedHeaders(request);
    const hide = hideCredentials(url, headers, [turn.threadId, turn.runId]);
    const recorded = new RecordedRun();
    const done = (failure: string | undefined): void => {
      // What an MCP App asks of its server is no turn of the conversation.
      if (appRequestOf(turn) !== undefined) return;
      const prompt = hide(turn.prompt);
      let why = recorded.isEnded ? undefined : (failure ?? "the stream has no terminal event");
      why = recorded.size > MAX_BYTES ? TOO_LARGE : (why ?? keep(turn, prompt, recorded));
      if (why) log("warn", `${show(prompt)} was not saved: ${why}.`);
    };
    const outgoing = { method: "POST", headers, body: forwardedBody(request, scenarios()), signal } as const;
    return relay(
      { url, request: outgoing, hide, addFrame: (frame, since) => recorded.addFrame(frame, since), done },
      context,
    );
  }

  function isTheirs({ by }: Choice, turn: Turn): boolean {
    const appRequest = appRequestOf(turn);
    if (isRecord(appRequest)) return !ownServers.some((id) => fingerprint(id) === appRequest.serverHash);
    // A backend that is itself a mock makes ids that a scenario here may know too.
    const answersTheirs = turn.continuation?.ids.some((id) => open.some(({ runs }) => runs.at(-1)?.ids.has(id)));
    return answersTheirs || by === "words" || by === "nothing";
  }
  return {
    name: "upstream",
    live: true,
    respond,
    claim: (turn, choice) => (isTheirs(choice, turn) ? { why: "record" } : undefined),
  };
}
