import { HIDDEN } from "../../core/credentials/hidden.js";
import { type Hiding, hideInText } from "../../core/credentials/hiding.js";
import { isRecord, MAX_BYTES } from "../../core/data/json.js";
import { appRequestOf } from "../../core/fixtures/app-requests.js";
import { formatRecording, type RecordedTurn } from "../../core/recordings/format.js";
import { awaitedIds } from "../../core/recordings/parts.js";
import { uriReadBy } from "../../core/recordings/recorded-app.js";
import { answersAny, isQuestion, repliesTo } from "../../core/recordings/replies.js";
import type { Turn } from "../../core/routes/turn.js";
import { placeOf } from "../../core/scenarios/recorded-place.js";
import type { ScenarioIndex } from "../../core/scenarios/scenario-index.js";
import { reasonOf, show } from "../../core/text/messages.js";
import type { Log } from "../../node/log.js";
import type { RecordedRun } from "../upstream/recorded-run.js";
import type { UpstreamSettings } from "../upstream/upstream.js";
import { removeDrafts, type Saved, save } from "./save.js";

export interface RecorderSettings {
  out: string;
  scenarios(): ScenarioIndex;
  log: Log;
}

/** A saved turn that a later request may add to. */
interface OpenTurn {
  threadId: unknown;
  turn: Required<Pick<RecordedTurn, "waits" | "requests">> & RecordedTurn;
  /** The tool calls and interrupts that its last run left waiting. */
  awaits: string[];
  /** The addresses of the MCP Apps that it shows. */
  apps: unknown[];
  saved: Saved;
}

const MOST_OPEN_TURNS = 100;
const TOO_LARGE = "it is over 25 MB, and would not load";

function appsIn(events: readonly unknown[]): unknown[] {
  return events.flatMap((event) => (isRecord(event) && isRecord(event.content) && event.content.resourceUri) || []);
}

/** Gives the function that saves each run of the real backend. */
export function createRecorder({ out, scenarios, log }: RecorderSettings): NonNullable<UpstreamSettings["record"]> {
  /** The latest first. */
  let open: OpenTurn[] = [];
  removeDrafts(out);

  function write(turn: RecordedTurn, earlier: Saved | undefined): Saved {
    const text = formatRecording(turn);
    if (Buffer.byteLength(text) > MAX_BYTES) throw new Error(TOO_LARGE);
    const saved = save(out, turn.prompt, text, scenarios().entries.keys(), earlier);
    log("info", `Saved ${saved.path}`, { file: saved.path });
    return saved;
  }

  function keepRun(asked: Turn, { events: sent, wait }: RecordedRun, hiding: Hiding): void {
    // `asked.threadId` would not do, because a body without one gets a new id in every request.
    const threadId = asked.body.threadId ?? asked.body.thread_id;
    const earlier = open.find((one) => one.threadId === threadId && answersAny(asked, one.awaits));
    if (!earlier && !isQuestion(asked))
      throw new Error("it is no question, and answers no recorded tool call or interrupt");
    const events = hiding.events(sent);
    const replies = earlier && hiding.value(repliesTo(asked, earlier.awaits));
    const start = {
      route: asked.route.name,
      ...hiding.value({ prompt: asked.prompt, ...placeOf(asked, scenarios()) }),
    };
    const before = earlier?.turn ?? { ...start, waits: [], requests: [], events: [] };
    const turn = {
      ...before,
      waits: [...before.waits, wait],
      requests: [...before.requests, { replies, events: events.length }],
      events: [...before.events, ...events],
    };
    const kept = {
      threadId,
      turn,
      awaits: awaitedIds(sent),
      apps: appsIn(turn.events),
      saved: write(turn, earlier?.saved),
    };
    if (kept.awaits.length + kept.apps.length > 0) open = [kept, ...open].slice(0, MOST_OPEN_TURNS);
  }

  /** An MCP App's page is read in a run of its own. It goes into the recording of the turn that showed the app. */
  function keepAppPage(asked: Turn, { events }: RecordedRun, hiding: Hiding): void {
    const uri = uriReadBy(appRequestOf(asked));
    const shown = open.find(({ apps }) => apps.includes(uri));
    const last = events.at(-1);
    if (uri === undefined || !shown || !isRecord(last) || !isRecord(last.result) || !last.result.contents) return;
    shown.turn = { ...shown.turn, resources: { ...shown.turn.resources, [uri]: hiding.value(last.result) } };
    shown.saved = write(shown.turn, shown.saved);
  }

  return (turn, run, hiding, failure) => {
    const hidden = new Set<string>();
    hiding.onHidden = (source) => hidden.add(source);
    try {
      if (run.size > MAX_BYTES) throw new Error(TOO_LARGE);
      if (appRequestOf(turn) !== undefined) keepAppPage(turn, run, hiding);
      else if (run.isEnded) keepRun(turn, run, hiding);
      else throw new Error(failure ?? "the stream has no terminal event");
    } catch (error) {
      log("warn", `${show(hiding.text(turn.prompt))} was not saved: ${hiding.text(reasonOf(error))}.`);
    }
    for (const source of hidden) log("warn", `A credential is kept as ${HIDDEN}: ${show(hideInText(source))}.`);
  };
}
