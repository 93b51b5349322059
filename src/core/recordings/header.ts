import * as z from "zod";
import { describeIssue, isRecord, show } from "../data/validation.js";
import { ROUTE_NAMES } from "../routes/turn.js";
import { RECORDING_VERSION } from "./format.js";

const Header = z.looseObject({
  aguiMockRecording: z.literal(RECORDING_VERSION),
  route: z.enum(ROUTE_NAMES),
  prompt: z.string(),
  waits: z.array(z.number()).default([]),
});

export type Header = z.output<typeof Header>;

/** Our first line, or why it cannot be read. Undefined for anything else. */
export function readHeader(value: unknown): Header | string | undefined {
  if (!isRecord(value) || !("aguiMockRecording" in value)) return undefined;
  if (Number(value.aguiMockRecording) > RECORDING_VERSION) {
    return `the recording has format version ${show(value.aguiMockRecording)}, and this release reads ${RECORDING_VERSION}. Update agui-mock.`;
  }
  const { data, error } = Header.safeParse(value, { reportInput: true });
  return data ?? error.issues.map((issue) => describeIssue(issue)).join(" ");
}
