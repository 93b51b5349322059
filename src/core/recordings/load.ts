import { fileError, type Problem } from "../data/problem.js";
import { createWireCheck } from "../protocol/check.js";
import type { Frame } from "../protocol/events.js";
import type { Scenario, ScenarioReading } from "../scenarios/scenario.js";
import { fold } from "../text/keywords.js";
import { show } from "../text/messages.js";
import { type Header, readHeader } from "./format.js";
import { splitParts } from "./parts.js";
import { createReader } from "./reader.js";
import { replaying } from "./replay.js";

/** A recording as a scenario. An illegal one loads too, with a warning about its first error. */
export function readRecording(name: string, file: string, text: string): ScenarioReading {
  const frames: Frame[] = [];
  const problems: Problem[] = [];
  let header: Header | string | undefined;
  let line = 1;
  const check = createWireCheck(
    (_, broken) => {
      const message = `${broken} It is replayed as it is; "agui-mock check" lists every problem.`;
      problems[0] ??= { ...fileError(file, message), severity: "warning", line };
    },
    () => {},
  );
  const reader = createReader((frame) => {
    const read = readHeader(frame.value);
    header ??= read;
    if (read) return;
    line = frame.line;
    frames.push(frame);
    check.frame(frame);
  });
  reader.feed(text);
  reader.end();
  check.end();
  if (typeof header === "string") return { problems: [fileError(file, header)] };

  const when = header && { keywords: [], routes: [header.route] };
  const description = header ? `A recording of ${show(header.prompt)}, on the ${header.route} route.` : "A recording.";
  const scenario: Scenario = {
    name,
    source: file,
    description,
    example: header?.prompt || undefined,
    when,
    recorded: header && { prompt: fold(header.prompt), turn: header.turn },
    ...replaying(name, splitParts(frames), header?.waits),
  };
  return { scenario, problems };
}
