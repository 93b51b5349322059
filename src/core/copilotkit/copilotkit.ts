import type { RunAgentInput } from "@ag-ui/core";
import * as z from "zod";
import { isRecord } from "../data/json.js";
import { appRequestOf } from "../fixtures/app-requests.js";
import { agentRoute } from "../routes/agent.js";
import { HttpError, type HttpReply, type MockRequest, parseBody, readFields } from "../routes/http.js";
import { historyOf, type Route, type Turn } from "../routes/turn.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import type { Clock } from "../stream/clock.js";
import type { Sink } from "../stream/delivery.js";
import type { EventStream } from "../stream/timing.js";
import { seededIds } from "../text/ids.js";
import { didYouMean, reasonOf, show } from "../text/messages.js";
import type { CopilotKitCall } from "./calls.js";
import { type RunStarted, STOP_REPLY } from "./history.js";
import { CopilotKitRefusal, framesOf, jsonReply, sendReply, streamReply } from "./replies.js";
import { threadReply } from "./thread-replies.js";
import type { EndRun } from "./thread-run.js";
import { contentsOf, Threads } from "./threads.js";
import { transcribe } from "./transcribe.js";

/** The release of @copilotkit/runtime that this one is compared with. */
const VERSION = "1.83.0";
const THREAD_ENDPOINTS = { list: true, inspect: true, mutations: true, realtimeMetadata: false };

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

/** What a way in knows of a request besides its text. */
export interface RequestExtras {
  /** The body as it came. */
  bytes?: Uint8Array;
  /** Gives the reason why this caller may not read the journal, if there is one. */
  distrust?(): HttpError | undefined;
}

/** A run as the engine is asked for it, by the router or by the runtime. */
export interface RunOrder {
  route: Route;
  params: Record<string, string>;
  /** The parsed body, if it has been parsed already. */
  body?: Record<string, unknown>;
  /** Changes the responder's events, before any fault does. */
  adapt?(events: EventStream): EventStream;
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
  readonly threads: Threads;
  readonly #settings: CopilotKitSettings;

  constructor(settings: CopilotKitSettings) {
    this.#settings = settings;
    this.threads = new Threads(settings.clock);
  }

  /** Starts the reply, or throws an HttpError. Call the result when the client leaves. */
  handle(
    call: CopilotKitCall,
    request: MockRequest,
    extras: RequestExtras,
    sink: Sink,
    host: CopilotKitHost,
  ): () => void {
    return CopilotKitRefusal.around(() => this.#handle(call, { ...request, body: call.body }, extras, sink, host));
  }

  #handle(
    call: CopilotKitCall,
    request: MockRequest,
    extras: RequestExtras,
    sink: Sink,
    host: CopilotKitHost,
  ): () => void {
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
        const thread = this.threads.find(readFields(ConnectBody, parseBody(call.body), '{"threadId": "t1"}').threadId);
        const history = thread?.history.join("") ?? "";
        return thread?.going ? thread.going.run.follow(sink, history) : reply(streamReply(history));
      }
      case "stop":
        return reply(this.#stop(call));
      case "transcribe":
        return replyLater(transcribe(request, extras.bytes, this.#settings.scenarios()), request, sink, host);
      default:
        return reply(threadReply(call, this.threads, extras.distrust?.()));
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
    const agents = this.#settings.agents().map((name) => [name, { name, description: "", className: "HttpAgent" }]);
    return jsonReply({
      version: VERSION,
      mode: "sse",
      agents: Object.fromEntries(agents),
      suggestions: true,
      a2uiEnabled: true,
      a2ui: { enabled: true },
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
    // These ids stand in for missing ones, and a message must get the same one in each request of its thread.
    const newId = seededIds("history");
    const turn = { ...agentRoute.read(parseBody(request.body), params, newId), request };
    const { body, threadId, runId, isAgUi0, state } = turn;
    const order = { route: agentRoute, params, body };
    // A suggestion and an MCP App's request are no part of the conversation, and may come while it is busy.
    const isAside = name === "suggest" || asksForSuggestions(turn) || appRequestOf(turn) !== undefined;
    if (isAside || body.threadId !== threadId || body.runId !== runId) return host.answer(request, order, sink);

    const thread = this.threads.find(threadId);
    if (thread?.going) return undefined;
    const seen = new Set(contentsOf(thread).messages.map(({ id }) => id));
    const messages = historyOf(turn, newId);
    // The cast is safe, because this input only goes back to the client that sent it.
    const input = {
      tools: [],
      context: [],
      ...body,
      messages: messages.filter(({ id }) => !seen.has(id)),
    } as unknown as RunAgentInput;
    const started: RunStarted = { type: "RUN_STARTED", threadId, runId, input };
    const play = (to: Sink): EndRun =>
      host.answer(request, { ...order, adapt: (events) => withInput(events, input) }, to);
    const { agentId = "" } = params;
    return this.threads.start(
      { agentId, started, isAgUi0, contents: { messages, state }, requestSize: request.body.length, play },
      sink,
    );
  }

  #stop({ params: { threadId = "" }, body }: CopilotKitCall): HttpReply {
    const { runId } = readFields(StopBody, parseBody(body.trim() || "{}"), '{"runId": "r1"}');
    const run = this.threads.find(threadId)?.going?.run;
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
    yield batch.map((item) =>
      item.event.type === "RUN_STARTED" ? { ...item, event: { ...item.event, input } } : item,
    );
  }
}

function threadIsBusy(request: MockRequest, host: CopilotKitHost): HttpReply {
  const code = "THREAD_ALREADY_RUNNING";
  const advice = "The thread has a run going, which goes on when its client leaves. Wait for it, or stop it.";
  host.refused(request, new HttpError(200, code, advice));
  return streamReply(framesOf([{ type: "RUN_ERROR", message: "Thread already running", code }]));
}

function replyLater(later: Promise<HttpReply>, request: MockRequest, sink: Sink, host: CopilotKitHost): () => void {
  let hasLeft = false;
  later
    .catch((error: unknown) => {
      const refusal =
        error instanceof HttpError
          ? error
          : new HttpError(500, "internal_error", `The mock failed: ${reasonOf(error)}`);
      host.refused(request, refusal);
      return CopilotKitRefusal.from(refusal).reply;
    })
    .then((reply) => hasLeft || sendReply(reply, sink));
  return () => {
    hasLeft = true;
  };
}
