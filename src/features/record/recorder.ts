import { credentialsInHeaders } from "../../core/credentials/find.js";
import type { Hiding } from "../../core/credentials/hiding.js";
import { isRecord, MAX_BYTES } from "../../core/data/json.js";
import type { InstalledResponder } from "../../core/engine/choose.js";
import type { JournalSettings } from "../../core/engine/journal.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { formatRecording, type RecordedRequest } from "../../core/recordings/format.js";
import { awaitedIds } from "../../core/recordings/parts.js";
import { answersAny, isQuestion, repliesTo } from "../../core/recordings/replies.js";
import type { RunContext } from "../../core/responders/responder.js";
import type { Turn } from "../../core/routes/turn.js";
import type { Choice } from "../../core/scenarios/matching.js";
import type { ScenarioIndex } from "../../core/scenarios/scenario-index.js";
import type { EventStream } from "../../core/stream/timing.js";
import { fingerprint } from "../../core/text/ids.js";
import { reasonOf, show } from "../../core/text/messages.js";
import type { Headers } from "../../node/http-client.js";
import type { Log } from "../../node/log.js";
import { forwardedBody, forwardedHeaders, forwardedUrl } from "./forward.js";
import { createHidings } from "./hiding.js";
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

/** One request of a turn and its reply, with the credentials hidden. */
interface KeptRun extends Pick<RecordedRequest, "replies"> {
  wait: number;
  events: unknown[];
}

/** A saved turn that a later request may continue. */
interface OpenTurn {
  threadId: unknown;
  runs: KeptRun[];
  /** The tool calls and interrupts that its last run left waiting. */
  awaits: string[];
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
}: RecorderSettings): InstalledResponder & Required<Pick<JournalSettings, "hidingFor">> {
  const hidingFor = createHidings(upstream, log);
  /** The latest first. */
  let open: OpenTurn[] = [];

  /** Returns why it was not saved, if it was not. */
  function keep(turn: Turn, recorded: RecordedRun, hiding: Hiding): string | undefined {
    // `turn.threadId` would not do, because a body without one gets a new id in every request.
    const threadId = turn.body.threadId ?? turn.body.thread_id;
    const earlier = open.find((one) => one.threadId === threadId && answersAny(turn, one.awaits));
    if (!earlier && !isQuestion(turn)) return "it is no question, and answers no recorded tool call or interrupt";
    const events = hiding.events(recorded.events);
    const replies = earlier && hiding.value(repliesTo(turn, earlier.awaits));
    const runs = [...(earlier?.runs ?? []), { wait: recorded.wait, replies, events }];
    const prompt = hiding.value(turn.prompt);
    const text = formatRecording({
      route: turn.route.name,
      prompt,
      turn: turn.number,
      waits: runs.map(({ wait }) => wait),
      requests: runs.map((run) => ({ replies: run.replies, events: run.events.length })),
      events: runs.flatMap((run) => run.events),
    });
    if (Buffer.byteLength(text) > MAX_BYTES) return TOO_LARGE;
    try {
      const saved = save(out, prompt, text, scenarios().entries.keys(), earlier?.saved);
      const awaits = awaitedIds(recorded.events);
      if (awaits.length > 0) open = [{ threadId, runs, awaits, saved }, ...open].slice(0, MOST_OPEN_TURNS);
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
    const hiding = hidingFor(request);
    const recorded = new RecordedRun();
    const done = (failure: string | undefined): void => {
      // What an MCP App asks of its server is no turn of the conversation.
      if (appRequestOf(turn) !== undefined) return;
      let why = recorded.isEnded ? undefined : (failure ?? "the stream has no terminal event");
      why = recorded.size > MAX_BYTES ? TOO_LARGE : (why ?? keep(turn, recorded, hiding));
      if (why) log("warn", `${show(hiding.value(turn.prompt))} was not saved: ${hiding.value(why)}.`);
    };
    const outgoing = { method: "POST", headers, body: forwardedBody(request, scenarios()), signal } as const;
    const addFrame = recorded.addFrame.bind(recorded);
    // The reply's headers may bring a new cookie, which its events then quote.
    const answered = (replied: Headers): void => void hiding.add(credentialsInHeaders(replied));
    return relay({ url, request: outgoing, answered, addFrame, done }, context);
  }

  function isTheirs({ by }: Choice, turn: Turn): boolean {
    const appRequest = appRequestOf(turn);
    if (isRecord(appRequest)) return !ownServers.some((id) => fingerprint(id) === appRequest.serverHash);
    // A backend that is itself a mock makes ids that a scenario here may know too.
    const answersTheirs = open.some(({ awaits }) => answersAny(turn, awaits));
    return answersTheirs || by === "words" || by === "nothing";
  }
  return {
    name: "upstream",
    live: true,
    respond,
    hidingFor,
    claim: (turn, choice) => (isTheirs(choice, turn) ? { why: "record" } : undefined),
  };
}
