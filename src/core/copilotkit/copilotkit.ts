import type { AgentCapabilities, RunAgentInput } from "@ag-ui/core";
import * as z from "zod";
import { isRecord } from "../data/json.js";
import { appRequestOf } from "../fixtures/app-requests.js";
import { agentRoute } from "../routes/agent.js";
import { HttpError, type HttpReply, type MockRequest, parseBody, readFields } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Clock } from "../stream/clock.js";
import type { Sink } from "../stream/delivery.js";
import type { EventStream } from "../stream/timing.js";
import { freshIds } from "../text/ids.js";
import { didYouMean, show } from "../text/messages.js";
import { STOPPED } from "../threads/endings.js";
import { broughtMessages } from "../threads/history.js";
import { eventsOf } from "../threads/reading.js";
import type { EndRun, RunOrder } from "../threads/run-order.js";
import { SentEvents } from "../threads/sent-events.js";
import { contentsOf } from "../threads/thread.js";
import type { Threads } from "../threads/threads.js";
import type { CopilotKitCall } from "./calls.js";
import { GoingRuns } from "./going-runs.js";
import { withSurfaces } from "./rendered-surfaces.js";
import { CopilotKitRefusal, framesOf, jsonReply, sendReply, streamReply } from "./replies.js";
import { threadReply } from "./thread-replies.js";
import { transcribe } from "./transcribe.js";

/** The release of @copilotkit/runtime that this one is compared with. */
const VERSION = "1.83.0";
const THREAD_ENDPOINTS = { list: true, inspect: true, mutations: true, realtimeMetadata: false };

/** What the scenarios' steps can do. */
const CAPABILITIES: AgentCapabilities = {
  transport: { streaming: true },
  tools: { supported: true, parallelCalls: true, clientProvided: true },
  state: { snapshots: true, deltas: true },
  reasoning: { supported: true, streaming: true },
  humanInTheLoop: { supported: true, approvals: true, interrupts: true },
};

const STOP_REPLY = { stopped: true, interrupt: { type: "RUN_ERROR", message: STOPPED, code: "STOPPED" } };

const ConnectBody = z.object({ threadId: z.string() });
const StopBody = z.object({ runId: z.string().optional() });

const SuggestionProps = z.object({
  toolChoice: z.object({ function: z.object({ name: z.literal("copilotkitSuggest") }) }),
});

/** CopilotKit asks for suggestions by itself, after an answer. In single-route mode only the body shows it. */
export function asksForSuggestions({ body: { forwardedProps } }: Turn): boolean {
  return (
    isRecord(forwardedProps) && "toolChoice" in forwardedProps && SuggestionProps.safeParse(forwardedProps).success
  );
}

/** What the runtime needs of the engine. */
export interface CopilotKitHost {
  /** Throws an HttpError if the run is refused. */
  answer(request: MockRequest, run: RunOrder, sink: Sink): EndRun;
  /** Notes a refusal that could not be thrown. */
  refused(request: MockRequest, error: HttpError): unknown;
}

export interface CopilotKitSettings {
  agents(): string[];
  scenarios(): ScenarioIndex;
  clock: Clock;
}

/** Stands in for CopilotKit's runtime: the server that a CopilotKit app has between itself and its agents. */
export class CopilotKit {
  readonly going: GoingRuns;
  readonly #threads: Threads;
  readonly #settings: CopilotKitSettings;

  constructor(settings: CopilotKitSettings, threads: Threads) {
    this.#settings = settings;
    this.#threads = threads;
    this.going = new GoingRuns(settings.clock);
    threads.onRemoved.add(({ id }) => this.going.forget(id));
  }

  /** Starts the reply, or throws an HttpError. Call the result when the client leaves. */
  handle(call: CopilotKitCall, request: MockRequest, sink: Sink, host: CopilotKitHost): () => void {
    return CopilotKitRefusal.around(() => this.#handle(call, { ...request, body: call.body }, sink, host));
  }

  #handle(call: CopilotKitCall, request: MockRequest, sink: Sink, host: CopilotKitHost): () => void {
    const reply = (whole: HttpReply): (() => void) => {
      sendReply(whole, sink);
      return () => {};
    };
    this.#checkAgent(call.params.agentId);
    switch (call.name) {
      case "info":
        return reply(this.#info(call));
      case "run":
      case "suggest":
        return this.#run(call, request, sink, host) ?? reply(threadIsBusy(request, host));
      case "connect": {
        const { threadId } = readFields(ConnectBody, parseBody(call.body), '{"threadId": "t1"}');
        const thread = this.#threads.getFor(request, threadId);
        const going = this.going.getFor(request, threadId);
        thread?.seen.noteReplay();
        return going ? going.follow(sink, eventsOf(thread)) : reply(streamReply(framesOf(eventsOf(thread))));
      }
      case "stop":
        return reply(this.#stop(call, request));
      case "transcribe":
        return reply(transcribe(request, this.#settings.scenarios()));
      default:
        return reply(threadReply(call, request, this.#threads));
    }
  }

  #checkAgent(id: string | undefined): void {
    if (id === undefined) return;
    const agents = this.#settings.agents();
    if (agents.includes(id)) return;
    const choices = `${didYouMean(id, agents)} The agents are ${agents.map(show).join(", ")}.`;
    const fix = 'Add one with --agent or the option "agents".';
    throw new CopilotKitRefusal(404, "Agent not found", `Agent ${show(id)} does not exist.${choices} ${fix}`);
  }

  #info({ singleRoute }: CopilotKitCall): HttpReply {
    const agents = this.#settings
      .agents()
      .map((name) => [name, { name, description: "", className: "HttpAgent", capabilities: CAPABILITIES }]);
    return jsonReply({
      version: VERSION,
      mode: "sse",
      agents: Object.fromEntries(agents),
      suggestions: true,
      a2uiEnabled: true,
      a2ui: { enabled: true },
      openGenerativeUIEnabled: false,
      audioFileTranscriptionEnabled: true,
      telemetryDisabled: true,
      ...(singleRoute
        ? { singleRoute: { resourceOperations: true, threadEndpoints: THREAD_ENDPOINTS } }
        : { threadEndpoints: THREAD_ENDPOINTS }),
    });
  }

  /** Gives undefined if the thread is busy. */
  #run(
    { name, params }: CopilotKitCall,
    request: MockRequest,
    sink: Sink,
    host: CopilotKitHost,
  ): (() => void) | undefined {
    const turn = { ...agentRoute.read(parseBody(request.body), params, freshIds), request };
    const { body, threadId, runId, isAgUi0, madeUp } = turn;
    const order = { route: agentRoute, params, body };
    // A suggestion and an MCP App's request are no part of the conversation, and may come while it is busy.
    const isAside = name === "suggest" || asksForSuggestions(turn) || appRequestOf(turn) !== undefined;
    if (isAside || madeUp?.length) return host.answer(request, { ...order, isAside }, sink);

    const thread = this.#threads.getFor(request, threadId);
    if (this.going.getFor(request, threadId)) return undefined;
    const seen = new Set(thread?.runs?.length ? contentsOf(thread).messages.map(({ id }) => id) : []);
    const messages = broughtMessages(turn).filter(({ id }) => !seen.has(id));
    // The casts are safe, because these inputs only go back to the client that sent them.
    const input = { tools: [], context: [], ...body, messages } as unknown as RunAgentInput;
    // The thread keeps only what a replay needs. The rest would repeat in every run, and may hold credentials.
    const kept = {
      threadId,
      runId,
      messages,
      tools: [],
      context: [],
      resume: body.resume ?? undefined,
    } as RunAgentInput;
    const replayed = {
      started: { type: "RUN_STARTED", threadId, runId, input: kept } as const,
      sent: new SentEvents(),
    };
    const adapt = (events: EventStream): EventStream => withSurfaces(withInput(events, input), body);
    return this.going.start(request, { ...replayed, isAgUi0, client: sink }, (to) =>
      host.answer(request, { ...order, replayed, adapt }, to),
    );
  }

  #stop({ params: { threadId = "" }, body }: CopilotKitCall, request: MockRequest): HttpReply {
    const { runId } = readFields(StopBody, parseBody(body.trim() || "{}"), '{"runId": "r1"}');
    const run = this.going.getFor(request, threadId);
    if (run && (runId === undefined || runId === run.runId)) {
      run.stop();
      return jsonReply(STOP_REPLY);
    }
    const problem = runId === undefined ? "No active run" : `Run '${runId}' is not the active run`;
    return jsonReply({ stopped: false, message: `${problem} for thread '${threadId}'.` });
  }
}

/** A client that connects later learns the user's messages from RUN_STARTED. */
async function* withInput(events: EventStream, input: RunAgentInput): EventStream {
  for await (const batch of events) {
    yield batch.aside
      ? batch
      : batch.map((item) => (item.event.type === "RUN_STARTED" ? { ...item, event: { ...item.event, input } } : item));
  }
}

function threadIsBusy(request: MockRequest, host: CopilotKitHost): HttpReply {
  const code = "THREAD_ALREADY_RUNNING";
  const advice = "The thread has a run going, which goes on when its client leaves. Wait for it, or stop it.";
  host.refused(request, new HttpError(200, code, advice));
  return streamReply(framesOf([{ type: "RUN_ERROR", message: "Thread already running", code }]));
}
