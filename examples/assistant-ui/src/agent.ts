import { type BaseEvent, EventType, HttpAgent, type MessagesSnapshotEvent, type RunAgentInput } from "@ag-ui/client";
import { catchError, concatWith, defer, EMPTY, map, type Observable, throwError } from "rxjs";

/** The client takes a stream that just closes for a finished run. */
function failIfCut(events: Observable<BaseEvent>): Observable<BaseEvent> {
  let hasEnded = false;
  return events.pipe(
    map((event) => {
      hasEnded ||= event.type === EventType.RUN_FINISHED || event.type === EventType.RUN_ERROR;
      return event;
    }),
    concatWith(defer(() => (hasEnded ? EMPTY : throwError(() => new Error("The answer was cut short."))))),
  );
}

/** The client's message for an HTTP error quotes the whole body, which may be a proxy's HTML. */
function inOwnWords(error: Error & { status?: number }): Observable<never> {
  if (error.status === undefined) throw error;
  throw new Error(error.status === 401 ? "Please log in again." : "The service is unavailable. Try again in a moment.");
}

/** assistant-ui keeps the message that it is streaming, even when a snapshot has that text under another id. */
function keepStreamedId(events: Observable<BaseEvent>): Observable<BaseEvent> {
  let streamed = { id: "", text: "" };
  return events.pipe(
    map((event) => {
      if (event.type === EventType.TEXT_MESSAGE_START) streamed = { id: String(event.messageId), text: "" };
      if (event.type === EventType.TEXT_MESSAGE_CONTENT) streamed.text += event.delta;
      if (event.type !== EventType.MESSAGES_SNAPSHOT) return event;
      // The type of the event has just been checked.
      const { messages } = event as MessagesSnapshotEvent;
      const last = messages.at(-1);
      if (last?.role !== "assistant" || !streamed.text || last.content !== streamed.text) return event;
      return { ...event, messages: [...messages.slice(0, -1), { ...last, id: streamed.id }] };
    }),
  );
}

export class Agent extends HttpAgent {
  override run(input: RunAgentInput): Observable<BaseEvent> {
    return super.run(input).pipe(catchError(inOwnWords), failIfCut, keepStreamedId);
  }
}
