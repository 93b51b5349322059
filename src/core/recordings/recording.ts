import { isRecord } from "../data/json.js";
import { type Fault, parseFaults } from "../faults/parse.js";
import { hasDelta } from "../protocol/edits.js";
import { type Frame, hasType } from "../protocol/events.js";
import type { Turn } from "../routes/turn.js";
import { fingerprint } from "../text/ids.js";
import { fold } from "../text/keywords.js";
import type { Header } from "./format.js";
import { type Part, splitParts } from "./parts.js";

/** One recording of a turn. Other recordings of that turn may have got other replies. */
export interface Recording {
  name: string;
  /** Absent in a capture. */
  header: Header | undefined;
  parts: Part[];
  /** For each part. */
  faults: Fault[][];
  /** For each part: the end of the ids that it gives out. */
  resumeIds: string[];
  /** Whether it names things as other recordings of its turn do, so that one can go on where another stopped. */
  isShared: boolean;
}

/** The names of the tools and the reasons of the interrupts that a part waits for. */
function waitsFor({ frames, awaits }: Part): unknown[] {
  return frames.flatMap(({ value }) => {
    if (!hasType(value)) return [];
    const { toolCallId, toolCallName, outcome } = value;
    if (toolCallName && awaits.has(toolCallId)) return [toolCallName];
    const interrupts = isRecord(outcome) && Array.isArray(outcome.interrupts) ? outcome.interrupts : [];
    return interrupts.map((interrupt) => isRecord(interrupt) && interrupt.reason);
  });
}

/** Recordings have a resume id in common while they have had the same prompt and replies, and wait for the same things. */
function sharedResumeIds({ route, prompt, requests }: Header, parts: Part[]): string[] {
  const said = parts[0]?.frames.map(({ value }) => (hasDelta(value) ? value.delta : "")).join("");
  let resumeId = `${route} ${fold(prompt) || said}`;
  return parts.map((part, index) => {
    resumeId = fingerprint(JSON.stringify([resumeId, requests?.[index]?.replies, waitsFor(part)]));
    return resumeId;
  });
}

/** Throws a FaultError if the first line names a wrong fault. */
export function createRecording(name: string, frames: Frame[], header: Header | undefined): Recording {
  const requests = header?.requests;
  const counts = requests?.flatMap(({ events }) => events ?? []);
  const parts = splitParts(frames, counts);
  const faults = parts.map((_, part) => parseFaults(requests?.[part]?.faults ?? []));
  const resumeIds =
    header && requests ? sharedResumeIds(header, parts) : parts.map((_, part) => fingerprint(`${fold(name)} ${part}`));
  return { name, header, parts, faults, resumeIds, isShared: requests !== undefined };
}

/** The index of the part that answers a request, which is 0 unless the request continues this recording. */
export function partFor({ resumeIds }: Recording, { continuation }: Turn): number {
  return resumeIds.slice(0, -1).findIndex((resumeId) => continuation?.ids.some((id) => id.endsWith(resumeId))) + 1;
}
