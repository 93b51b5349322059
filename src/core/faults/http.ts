import { HttpError, type HttpReply } from "../routes/http.js";
import { type FaultKind, wholeNumber } from "./fault.js";

const STATUS = "the HTTP status";

const GATEWAY_PAGE = `<!doctype html>
<html><head><title>502 Bad Gateway</title></head><body><h1>502 Bad Gateway</h1></body></html>
`;

function httpError(status: number, message: string): HttpReply {
  const retry: Record<string, string> = status === 429 || status === 503 ? { "Retry-After": "1" } : {};
  return new HttpError(status, "mock_fault", message, retry).reply;
}

export const http: FaultKind<number> = {
  name: "http",
  group: "http",
  description: "That 4xx or 5xx status with a JSON error, and `Retry-After` for 503 and for 429, the rate limit.",
  goodUi: "Shows an error that fits the status, keeps the question, and unlocks the composer.",
  value: wholeNumber(400, 599, 500, "a status"),
  claims: [STATUS],
  deliver: (status) => ({ reply: httpError(status, `HTTP ${status}, as #http asked.`) }),
};

export const gateway: FaultKind = {
  name: "gateway",
  group: "http",
  description: "A proxy's 502 page, in HTML.",
  goodUi: "Says that the service is unavailable, and shows neither the HTML nor a JSON parse error.",
  claims: [STATUS],
  deliver: () => ({
    reply: { status: 502, headers: { "Content-Type": "text/html; charset=utf-8" }, body: GATEWAY_PAGE },
  }),
};

export const noCors: FaultKind = {
  name: "no-cors",
  group: "http",
  description: "The reply lacks CORS headers, so a page on another origin cannot read it.",
  goodUi: "Says that the service cannot be reached, and unlocks the composer.",
  deliver: () => ({ cors: false }),
};

export const flaky: FaultKind<number> = {
  name: "flaky",
  group: "http",
  description: "503 that many times for this route and prompt, then success, then it starts over.",
  goodUi: "Retries, by itself or by a button, and ends with one question and one answer.",
  value: wholeNumber(1, 1000, 2, "a number of failures"),
  claims: [STATUS],
  deliver(failures, _, { attempt }) {
    const number = attempt(failures + 1);
    return number > failures ? {} : { reply: httpError(503, `Failure ${number} of ${failures}, as #flaky asked.`) };
  },
};
