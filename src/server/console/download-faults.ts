// What a run's events do not show: how they were sent, and how the reply ended.
import type { Run } from "../../core/engine/run.js";
import { parseFaults } from "../../core/faults/parse.js";

/** The events already show what these did, in their timestamps or as a last frame. */
const IN_THE_EVENTS = ["slow", "instant", "done"];
/** These give the same reply every time. */
const FIXED_REPLIES = ["http", "gateway"];

const statusOf = ({ failure }: Run): number | undefined => (failure?.kind === "http" ? failure.status : undefined);
const namesOf = ({ faults }: Run): string[] => parseFaults(faults).map(({ kind }) => kind.name);
const hasFixedReply = (run: Run): boolean => namesOf(run).some((name) => FIXED_REPLIES.includes(name));

/** The faults that make a replay of a run's events arrive and end as the run did. */
export function faultsToReplay(run: Run): string[] | undefined {
  const faults = parseFaults(run.faults)
    .filter(({ kind }) => !kind.rewrite && !kind.change && !IN_THE_EVENTS.includes(kind.name) && kind.name !== "flaky")
    .map(({ text }) => text);
  const status = statusOf(run) ?? 0;
  if (run.failure?.kind === "dropped") faults.push(`drop=${run.events.length}`);
  if (status >= 400 && status < 600 && !hasFixedReply(run)) faults.push(`http=${status}`);
  return faults.length > 0 ? faults : undefined;
}

/** What a replay of a run lacks even so, in sentences. */
export function leftOutOf(run: Run): string[] {
  const names = namesOf(run);
  const status = statusOf(run);
  return [
    status !== undefined && !hasFixedReply(run) && `The headers and body of the HTTP ${status} reply are left out.`,
    status !== undefined && status < 400 && "That status is left out too, so the replay is an empty stream.",
    names.includes("flaky") && "The other attempts of #flaky are left out, so this one plays every time.",
    names.includes("pause") && "#pause is left out. Type it again to hold the replay.",
    names.includes("stall") && "#stall is kept only as a gap in the pace, which a faster mock shortens.",
    run.status === "aborted" && "The client left before the end, so the rest is left out and the replay closes there.",
    run.durationMs === undefined && "The run is still going, so the rest is left out and the replay closes there.",
    run.failure?.kind === "crashed" && "The mock's failure is left out, so the replay closes cleanly.",
    run.events.length > 1 &&
      run.events.every(({ timestamp }) => timestamp === undefined) &&
      "The pace is left out, because the backend sent no timestamps. The recorder's own file has it.",
  ].filter((note) => note !== false);
}
