import type { MockRequest } from "../routes/http.js";
import type { Clock } from "../stream/clock.js";
import type { Delivery, Sink } from "../stream/delivery.js";
import { StreamWriter } from "../stream/writer.js";
import type { StubAnswer } from "../stubs/reply.js";
import type { Attempts } from "./memory.js";
import { drawFaults, faultsIn } from "./request-faults.js";
import type { RequestLog } from "./request-log.js";

/** Sends a stub's answer, or what an HTTP fault in the request's header or query makes of it. */
export function sendStub(
  { delay, stub, ...answer }: StubAnswer,
  request: MockRequest,
  sink: Sink,
  { clock, seed, attempts, requests }: { clock: Clock; seed?: number; attempts: Attempts; requests: RequestLog },
): () => void {
  const { method, path, headers } = request;
  // A page on another origin can read only the headers that are named here.
  const exposed = headers.origin && {
    "access-control-expose-headers": ["Retry-After", ...Object.keys(answer.headers)].join(","),
  };
  const reply = { ...answer, headers: { ...exposed, ...answer.headers }, body: method === "HEAD" ? "" : answer.body };
  const delivery: Delivery = { speed: 1, seeded: false, cors: true, leastGap: 0, wait: delay, reply };
  const attempt = (period: number): number => attempts.count(`${method} ${path}`, period);
  // A UI may send one X-Mock-Faults header with every request, so the faults of streams are passed over.
  const faults = drawFaults(faultsIn(request), request, seed).filter(({ kind }) => kind.group === "http");
  for (const { kind, value } of faults) Object.assign(delivery, kind.deliver?.(value, delivery, { attempt }));
  const struck = faults.length > 0 && { faults: faults.map(({ text }) => text) };
  requests.add(request, (delivery.reply ?? reply).status, { answeredBy: stub, ...struck });
  const writer = new StreamWriter(sink, delivery, clock, { sent() {}, paused() {} });
  void writer.write((async function* () {})());
  return () => writer.leave();
}
