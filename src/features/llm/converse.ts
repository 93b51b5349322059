import { parseOrText } from "../../core/data/json.js";
import type { RunServices, ToolOutcome } from "../../core/responders/responder.js";
import type { Ending, Turn } from "../../core/routes/turn.js";
import { awaited, type StepContext } from "../../core/steps/context.js";
import { outcomeText, sendOutcome } from "../../core/steps/ui.js";
import type { StepOutput } from "../../core/stream/timing.js";
import { type LlmSettings, ModelError } from "./chat.js";
import type { Delta } from "./delta.js";
import { Endpoint } from "./endpoint.js";
import { type AnsweredCall, exchange, historyFor } from "./history.js";
import { Reply } from "./reply.js";
import { openToolbox, runCall, toolNamed } from "./toolbox.js";

const MOST_ROUNDS = 10;

/** What the model reads of a result. A page or an image would only fill its context. */
function forModel(outcome: ToolOutcome): string {
  const { content, structuredContent, isError } = outcome.result;
  const parts = content.map((part) => {
    if (part.type !== "resource") return part.type === "text" ? part.text : `[${"uri" in part ? part.uri : part.type}]`;
    const { resource } = part;
    if (resource.uri.startsWith("ui://")) return `[Shown to the user: ${resource.uri}]`;
    return "text" in resource ? resource.text : `[${resource.uri}]`;
  });
  // Many servers give the same data as text too.
  const data = JSON.stringify(structuredContent);
  if (data && data !== JSON.stringify(parseOrText(outcomeText(outcome)))) parts.push(data);
  return (isError ? "Error: " : "") + parts.join("\n");
}

/** Returns the reason, if the answer was cut short. */
function* stream(
  deltas: AsyncIterator<Delta, string | undefined>,
  reply: Reply,
): Generator<StepOutput, string | undefined> {
  for (;;) {
    const next = yield* awaited(() => deltas.next());
    if (next.done) {
      yield* reply.end(next.value !== undefined);
      return next.value;
    }
    yield* reply.add(next.value);
  }
}

/** AG-UI calls such a run cancelled. A 0.0.x client and the answer routes have no such ending, so they get an error. */
function* endCutShort(
  reason: string,
  { threadId, runId, isAgUi0, route }: Turn,
  services: RunServices,
): Generator<StepOutput, undefined> {
  const message = `The model's answer was cut short: its finish_reason is "${reason}".`;
  if (isAgUi0 || route.name !== "agent") throw new ModelError("LLM_CUT_SHORT", message);
  services.warn(message);
  yield { type: "RUN_FINISHED", threadId, runId, outcome: { type: "cancelled" } };
}

function* rounds(
  endpoint: Endpoint,
  context: StepContext,
  services: RunServices,
): Generator<StepOutput, Ending | undefined> {
  const toolbox = yield* awaited(() => openToolbox(context.turn, services));
  const tools = [...toolbox].map(([name, { description, parameters }]) => ({
    type: "function",
    function: { name, description, parameters },
  }));
  const messages = historyFor(context.turn, toolbox, services.warn);
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const reply = new Reply(context, (name) => toolNamed(name, toolbox)?.label);
    const cutBy = yield* stream(endpoint.ask(messages, tools), reply);
    if (cutBy) return yield* endCutShort(cutBy, context.turn, services);
    if (reply.calls.length === 0) return undefined;

    const started = reply.calls.map((call) => ({ call, work: runCall(call, toolbox, services) }));
    const answered: AnsweredCall[] = [];
    const toolCallIds: string[] = [];
    for (const { call, work } of started) {
      const outcome = yield* awaited(() => work);
      if (outcome) {
        yield* sendOutcome(call.toolCallId, parseOrText(call.json), outcome, context);
        answered.push({ ...call, result: forModel(outcome) });
      } else toolCallIds.push(call.toolCallId);
    }
    if (toolCallIds.length > 0) return { kind: "tools", toolCallIds };
    messages.push(...exchange({ ...reply, calls: answered }, toolbox));
  }
  const message = `The model was still calling tools after ${MOST_ROUNDS} rounds, which is the limit.`;
  return { kind: "error", code: "LLM_TOO_MANY_ROUNDS", message };
}

/** Lets the model answer a turn, and makes the calls that it asks for. */
export function* converse(settings: LlmSettings, context: StepContext, services: RunServices): Generator<StepOutput> {
  // The request must also end when a timeout or a fault ends the run, with the client still there.
  const over = new AbortController();
  services.signal.addEventListener("abort", () => over.abort());
  if (services.signal.aborted) return;
  try {
    context.ending = yield* rounds(new Endpoint(settings, over.signal, services.warn), context, services);
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    if (!services.signal.aborted) services.warn(error.message);
    context.ending = { kind: "error", code: error.code, message: error.message };
  } finally {
    over.abort();
  }
}
