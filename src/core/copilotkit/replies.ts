import type { RunEvent } from "../protocol/events.js";
import { HttpError, type HttpReply } from "../routes/http.js";
import type { Sink } from "../stream/delivery.js";
import { frame, STREAM_HEADERS } from "../stream/frames.js";

export function jsonReply(value: unknown, status = 200): HttpReply {
  const headers = {
    "Content-Type": "application/json; charset=utf-8",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
  };
  return { status, headers, body: JSON.stringify(value) };
}

export function framesOf(events: RunEvent[], timestamp?: number): string {
  return events
    .map((event) => frame(JSON.stringify({ ...event, timestamp: event.timestamp ?? timestamp }), undefined))
    .join("");
}

/** A whole stream at once. */
export function streamReply(frames: string): HttpReply {
  return { status: 200, headers: STREAM_HEADERS, body: frames };
}

export function sendReply({ status, headers, body }: HttpReply, sink: Sink): void {
  sink.start({ status, headers, cors: true });
  sink.end(body);
}

/** A refusal in the runtime's shape, `{error, message}`, which CopilotKit's client shows to the developer. */
export class CopilotKitRefusal extends HttpError {
  /** Gives another of the mock's refusals that shape. */
  static from({ status, code, message, headers }: HttpError): CopilotKitRefusal {
    return new CopilotKitRefusal(status, code, message, headers);
  }

  /** Does `work`, and gives that shape to any refusal that it throws. */
  static around<Result>(work: () => Result): Result {
    try {
      return work();
    } catch (error) {
      throw error instanceof HttpError ? CopilotKitRefusal.from(error) : error;
    }
  }

  override get reply(): HttpReply {
    const reply = jsonReply({ error: this.code, message: this.message }, this.status);
    return { ...reply, headers: { ...reply.headers, ...this.headers } };
  }
}
