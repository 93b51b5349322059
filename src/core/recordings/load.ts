import { fileError, type Problem } from "../data/problem.js";
import { FaultError } from "../faults/parse.js";
import { createWireCheck } from "../protocol/check.js";
import type { Frame } from "../protocol/events.js";
import type { Scenario, ScenarioReading } from "../scenarios/scenario.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { type Header, readHeader } from "./format.js";
import { createReader } from "./reader.js";
import { createRecording, type Recording } from "./recording.js";
import { replaying } from "./replay.js";

/** A recording as a scenario. An illegal one loads too, with a warning about its first error. */
export function readRecording(name: string, file: string, text: string): ScenarioReading {
  const frames: Frame[] = [];
  const problems: Problem[] = [];
  let header: Header | string | undefined;
  let line = 1;
  const warnOnce = (at: number, problem: string): void => {
    const message = `${problem} "agui-mock check" lists every problem.`;
    problems[0] ??= { ...fileError(file, message), severity: "warning", line: at };
  };
  const check = createWireCheck(
    (_, broken) => warnOnce(line, `${broken} It is replayed as it is;`),
    () => {},
  );
  const reader = createReader((frame) => {
    const read = readHeader(frame.value);
    header ??= read;
    if (read) return;
    line = frame.line;
    frames.push(frame);
    check.frame(frame);
  }, warnOnce);
  reader.feed(text);
  reader.end();
  check.end();
  if (typeof header === "string") return { problems: [fileError(file, header)] };

  let recording: Recording;
  try {
    recording = createRecording(name, frames, header);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    return { problems: [fileError(file, `requests: ${error.message}`)] };
  }

  const when = header && { keywords: [], routes: [header.route] };
  const description = header ? `A recording of ${show(header.prompt)}, on the ${header.route} route.` : "A recording.";
  const scenario: Scenario = {
    name,
    source: file,
    isFromBackend: true,
    description,
    example: header?.prompt || undefined,
    when,
    recorded: header && { ...header, prompt: fold(header.prompt) },
    ...replaying(recording),
  };
  // A run that a fault broke off or replaced is incomplete on purpose.
  const isCutShort = recording.faults.flat().some(({ kind }) => kind.group === "ending" || kind.group === "http");
  return { scenario, problems: isCutShort ? [] : problems };
}
