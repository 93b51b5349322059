import type { JSX } from "preact";
import { isRecord } from "../../core/data/json.js";
import type { ParsedRun } from "./parsed-run.js";

/** Something that a run's text does not show, and that a tester must know. */
export interface Remark {
  /** A run's status, which names a colour. */
  tone: "failed" | "paused" | "aborted";
  /** A word or two, for a badge. */
  label: string;
  title: string;
  detail?: string;
}

function brokenRules({ rows, hasCrlf }: ParsedRun): Remark[] {
  const all = rows.flatMap(({ number, problems }) =>
    problems.map(({ message, isForgiven }) => ({ text: `Event ${number}: ${message}`, isForgiven })),
  );
  if (hasCrlf) all.unshift({ text: "Its lines end in CRLF, and AG-UI demands LF.", isForgiven: false });
  const first = all.find(({ isForgiven }) => !isForgiven) ?? all[0];
  if (!first) return [];
  const detail = all.length > 1 ? `${first.text} The list of events marks ${all.length - 1} more.` : first.text;
  return first.isForgiven
    ? [{ tone: "paused", label: "Tolerated", title: "This stream is wrong, but the 1.0 client goes on.", detail }]
    : [{ tone: "failed", label: "Illegal", title: "This stream is illegal, so a client may reject it.", detail }];
}

function unusualFinish({ terminal, parts, pending }: ParsedRun): Remark[] {
  if (terminal?.type !== "RUN_FINISHED") return [];
  if (terminal.outcome?.type === "cancelled") {
    return [{ tone: "aborted", label: "Cancelled", title: "The run was cancelled." }];
  }
  const reason = isRecord(terminal.result) ? terminal.result.completionReason : undefined;
  if (reason !== undefined && reason !== "ANSWERED") {
    const detail = `Its completionReason is ${JSON.stringify(reason)}.`;
    return [{ tone: "aborted", label: "Not answered", title: "The run says that it could not answer.", detail }];
  }
  const isEmpty = pending.length === 0 && parts.every(({ kind }) => kind === "step" || kind === "event");
  return isEmpty ? [{ tone: "aborted", label: "Empty", title: "The run finished with no message." }] : [];
}

/** What is unusual about a run's events, with the worst first. */
export function remarksOn(parsed: ParsedRun): Remark[] {
  const remarks = [...brokenRules(parsed), ...unusualFinish(parsed)];
  if (parsed.header.followUpEnabled === false) {
    const detail = "The header has followUpEnabled: false, so a UI should hide its follow-up field.";
    remarks.push({ tone: "aborted", label: "No follow-ups", title: "Follow-ups are off.", detail });
  }
  return remarks;
}

export function Remarks({ remarks }: { remarks: Remark[] }): JSX.Element {
  return (
    <>
      {remarks.map(({ tone, label, title, detail }) => (
        <p key={label} class={`notice ${tone}`} role={tone === "failed" ? "alert" : undefined}>
          <strong>{title}</strong> {detail && <span>{detail}</span>}
        </p>
      ))}
    </>
  );
}
