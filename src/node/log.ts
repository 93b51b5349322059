import { Console } from "node:console";
import type { Writable } from "node:stream";
import { createWarningFilter } from "../core/engine/new-warnings.js";
import type { LoggedRequest } from "../core/engine/request-log.js";
import { type RunSummary, UPSTREAM } from "../core/engine/run.js";
import { show } from "../core/text/messages.js";
import { realClock } from "./clock.js";

export const LOG_LEVELS = ["debug", "info", "warn", "error", "silent"] as const;
export type LogLevel = (typeof LOG_LEVELS)[number];

/** `fields` appear only in JSON lines, except `stack`, which also goes below a readable line. */
export type Log = (level: Exclude<LogLevel, "silent">, message: string, fields?: object) => void;

/** Escapes what could start a new line, move the cursor or reverse the text in a terminal. */
export function oneLine(text: string): string {
  return text.replace(
    /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function reaches(level: LogLevel, least: LogLevel): boolean {
  return LOG_LEVELS.indexOf(level) >= LOG_LEVELS.indexOf(least);
}

/** Past this many bytes that nobody has read, lines are dropped. */
const MOST_UNREAD = 8 * 1024 * 1024;

/** Warnings and errors go to standard error, and the rest to `out`. A line that cannot be written is lost. */
export function createLog(least: LogLevel, pretty = true, out: Writable = process.stdout): Log {
  // A console survives the errors of its streams, such as a full disk.
  const writer = new Console(out, process.stderr);
  return (level, message, fields) => {
    if (!reaches(level, least)) return;
    const now = new Date(realClock.date());
    const isTrouble = reaches(level, "warn");
    const line = pretty
      ? `${now.toTimeString().slice(0, 8)} ${isTrouble ? `${level}: ` : ""}${message}`
      : JSON.stringify({ time: now.toISOString(), level, message, ...fields });
    const stack = pretty && fields && "stack" in fields && fields.stack ? String(fields.stack).split("\n") : [];
    const lines = [line, ...stack.map((frame) => `    ${frame}`)];
    if ((isTrouble ? process.stderr : out).writableLength > MOST_UNREAD) return;
    writer[isTrouble ? "error" : "log"](lines.map(oneLine).join("\n"));
  };
}

/** A listener for the requests that are not runs. A refusal is logged where it is sent. */
export function logRequests(log: Log): (request: LoggedRequest) => void {
  return ({ method, path, status, answeredBy, faults = [] }) => {
    const tags = faults.map((fault) => ` #${fault}`).join("");
    const who = answeredBy === UPSTREAM ? answeredBy : `the stub ${show(answeredBy)}`;
    if (answeredBy)
      log("info", `${method} ${show(path)} → ${who}${tags}: ${status}`, { method, path, status, answeredBy });
  };
}

/** A listener for the engine: one line for each run, when it ends. */
export function logRuns(log: Log): (run: RunSummary) => void {
  const newWarnings = createWarningFilter();
  return (run) => {
    const { id, route, prompt, scenario, why, faults, status, ending, durationMs } = run;
    if (status === "streaming") log("debug", `${route} ${show(prompt)} is streaming`, { id });
    else if (status === "paused") log("info", `Paused. To go on: POST /__mock/runs/${id}/resume, or …/step`, { id });
    else {
      for (const warning of newWarnings(run)) log("warn", warning, { id });
      const tags = faults.map((fault) => ` #${fault}`).join("");
      log(
        "info",
        `${route} ${show(prompt)} → ${scenario} (${why})${tags}: ${status}, ${ending}, ${durationMs} ms`,
        run,
      );
    }
  };
}
