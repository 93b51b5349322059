import type { JSX } from "preact";
import { UPSTREAM } from "../../core/engine/run.js";
import type { Overview, RequestLine, RunLine } from "../../server/console/data.js";
import { addressOf } from "./request.js";

/** A run or another request, in the one shape that the list shows. */
export interface Line {
  id: string;
  /** `answered` is by a stub or by the upstream. */
  kind: "run" | "answered" | "refused";
  title: string;
  /** A run's status, which also names a colour. */
  tone: RunLine["status"];
  badge: string;
  details: string[];
  /** More text that the filter looks in. */
  unshown: string;
  startedAt: string;
}

export const REPLIES = { yes: "reply: yes", no: "reply: no", other: "a reply" };

function runLine(run: RunLine): Line {
  const { id, prompt, scenario, faults, route, status, warnings, threadId, runId, query = "", startedAt } = run;
  const details = [route, scenario, ...faults.map((fault) => `#${fault}`)];
  if (run.replyKind) details.unshift(REPLIES[run.replyKind]);
  if (run.problems.some(({ severity }) => severity === "error")) details.unshift("⚠ bad request");
  else if (warnings.length > 0) details.unshift("⚠ warning");
  const title = prompt || `#${scenario}`;
  return {
    id,
    kind: "run",
    title,
    tone: status,
    badge: status,
    details,
    unshown: `${threadId} ${runId} ${query} ${run.words}`,
    startedAt,
  };
}

function requestLine(request: RequestLine): Line {
  const { id, method, status, errorCode, answeredBy, faults = [], startedAt } = request;
  return {
    id,
    kind: errorCode ? "refused" : "answered",
    title: `${method} ${addressOf(request)}`,
    tone: status < 400 && !errorCode ? "finished" : "failed",
    badge: String(status),
    details: errorCode
      ? ["refused", errorCode]
      : [answeredBy === UPSTREAM ? UPSTREAM : `stub ${answeredBy}`, ...faults.map((fault) => `#${fault}`)],
    unshown: "",
    startedAt,
  };
}

/** Newest first. */
export function linesOf({ runs, requests }: Overview): Line[] {
  return [...runs.map(runLine), ...requests.map(requestLine)]
    .sort((a, b) => Date.parse(a.startedAt) - Date.parse(b.startedAt))
    .reverse();
}

export function searchTextOf({ title, badge, details, unshown }: Line): string {
  return [title, badge, ...details, unshown].join(" ");
}

export function showLine({ title, tone, badge, details, startedAt }: Line): JSX.Element {
  return (
    <div class="line">
      <b>{title}</b>
      <span class={`badge ${tone}`}>{badge}</span>
      <small>{details.join(" · ")}</small>
      <small>{new Date(startedAt).toTimeString().slice(0, 8)}</small>
    </div>
  );
}
