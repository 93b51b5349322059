// What AG-UI asks of a backend although the client does not check it. Scenario files are not held to these rules.
import type { Message } from "@ag-ui/core";
import { show } from "../text/messages.js";
import { createChunkExpander } from "./chunks.js";
import { type EventOf, frameOf, ownerOf, type RunEvent } from "./events.js";
import type { Report } from "./rules.js";

type Check = (event: RunEvent) => void;

function createRunIdCheck(report: Report): Check {
  let start: EventOf<"RUN_STARTED"> | undefined;
  return (event) => {
    if (event.type === "RUN_STARTED") start = event;
    if (event.type !== "RUN_FINISHED") return;
    for (const field of ["threadId", "runId"] as const) {
      if (!start || start[field] === event[field]) continue;
      const [was, is] = [start[field], event[field]].map(show);
      report("run-ids", `RUN_FINISHED has the ${field} ${is}, but RUN_STARTED had ${was}. Send the same in both.`);
    }
    start = undefined;
  };
}

/** A closed message or call may be opened again, but an id that names two things makes a UI merge them or crash. */
function createRepeatCheck(report: Report): Check {
  let thread: string | undefined;
  const messages = new Map<string, string>();
  const calls = new Map<string, string>();

  /** `opening` is what an event must say to open the same thing again. Without it, nothing can. */
  function claim(taken: Map<string, string>, label: string, id: string, opening = ""): void {
    if (taken.has(id) && (opening === "" || taken.get(id) !== opening))
      report("repeated-id", `The ${label} id ${show(id)} is used again, for something else. Give each its own.`);
    taken.set(id, opening);
  }

  function claimEach(label: string, items: { id: string }[]): void {
    const taken = new Map<string, string>();
    for (const { id } of items) claim(taken, label, id);
  }

  return (event) => {
    // Chunks do not count: they name their message again after every other event.
    switch (event.type) {
      case "RUN_STARTED":
        // A run that resumes may send its call again.
        calls.clear();
        if (event.threadId !== thread) messages.clear();
        thread = event.threadId;
        return;
      case "MESSAGES_SNAPSHOT":
        return claimEach("snapshot's message", event.messages);
      case "RUN_FINISHED":
        return claimEach("interrupt", event.outcome?.type === "interrupt" ? event.outcome.interrupts : []);
      case "TEXT_MESSAGE_START":
        return claim(messages, "message", event.messageId, `${event.role ?? "assistant"} ${event.name ?? ""}`);
      case "REASONING_MESSAGE_START":
        return claim(messages, "message", event.messageId, "reasoning");
      case "TOOL_CALL_START":
        return claim(calls, "tool call", event.toolCallId, `${event.toolCallName} ${event.parentMessageId ?? ""}`);
      case "TOOL_CALL_RESULT":
        return claim(messages, "message", event.messageId);
    }
  };
}

interface Call {
  args: string;
  /** Whether `args` has been found to be JSON, and let go to save memory. */
  isWhole?: boolean;
  /** Undefined until its first end. */
  isEnded?: boolean;
  isAnswered?: boolean;
}

const isJson = (text: string): boolean => frameOf(text, 1).value !== undefined;

/** Calls are judged when their run ends, because until then one may be opened again or cancelled. */
function createCallCheck(report: Report): Check {
  const calls = new Map<string, Call>();
  const expand = createChunkExpander();

  function checkArguments(): void {
    for (const [id, { args, isWhole, isEnded }] of calls) {
      if (!isEnded || args.trim() === "" || (!isWhole && isJson(args))) continue;
      const what = isWhole ? `go on after their end, with ${show(args)}` : `are ${show(args)}, which is not JSON`;
      report("arguments", `The arguments of the tool call ${show(id)} ${what}. Send each part once.`);
    }
  }

  function checkPending(named: string[]): void {
    const pending = [...calls].filter(([, { isAnswered }]) => !isAnswered).map(([id]) => id);
    if (named.length === 0 || JSON.stringify(named.toSorted()) === JSON.stringify(pending.toSorted())) return;
    const [said, right] = [named, pending].map(show);
    report("pending-calls", `pendingToolCallIds is ${said}, but the calls with no result are ${right}. Name those.`);
  }

  function take(event: RunEvent): void {
    const call = "toolCallId" in event ? calls.get(event.toolCallId ?? "") : undefined;
    if (event.type === "TOOL_CALL_START")
      calls.set(event.toolCallId, call ? { ...call, isEnded: false } : { args: "" });
    if (!call) return;
    if (event.type === "TOOL_CALL_ARGS") call.args += event.delta;
    if (event.type === "TOOL_CALL_RESULT") call.isAnswered = true;
    if (event.type !== "TOOL_CALL_END") return;
    // This parses at the first end alone, or a call that is opened again for each part would take quadratic time.
    if (call.isEnded === undefined && isJson(call.args)) Object.assign(call, { args: "", isWhole: true });
    call.isEnded = true;
  }

  return (event) => {
    // An error closes a run of chunks too, but the arguments that it cuts off are not to blame.
    if (event.type === "RUN_ERROR") checkArguments();
    for (const expanded of expand(event)) take(expanded);
    if (event.type === "RUN_FINISHED" && event.outcome?.type !== "cancelled") {
      checkArguments();
      if (event.outcome?.type === "success") checkPending(event.outcome.pendingToolCallIds ?? []);
    }
    if (event.type.startsWith("RUN_")) calls.clear();
  };
}

function createActivityCheck(report: Report): Check {
  const activities = new Set<string>();
  const adopt = (messages: Message[]): void => {
    for (const { id, role } of messages) if (role === "activity") activities.add(id);
  };
  return (event) => {
    if (event.type === "RUN_STARTED") adopt(event.input?.messages ?? []);
    if (event.type === "MESSAGES_SNAPSHOT") adopt(event.messages);
    if (event.type === "ACTIVITY_SNAPSHOT") activities.add(event.messageId);
    if (event.type !== "ACTIVITY_DELTA" || activities.has(event.messageId)) return;
    const fix = "Send ACTIVITY_SNAPSHOT first.";
    report("no-snapshot", `The activity ${show(event.messageId)} has no snapshot, so its delta is dropped. ${fix}`);
  };
}

/** A UI learns a subagent's name only from its announcement, so it cannot label the events that come before one. */
function createSubagentCheck(report: Report): Check {
  const seen = new Set<string>();
  return (event) => {
    if (event.type === "RUN_STARTED") seen.clear();
    const owner = ownerOf(event);
    if (owner === undefined || seen.has(owner)) return;
    seen.add(owner);
    if (event.type !== "SUBAGENT_STARTED")
      report(
        "late-subagent",
        `The subagent ${show(owner)} sends ${event.type} unannounced. Send SUBAGENT_STARTED first.`,
      );
  };
}

/** Checks a stream of well-shaped events. All that it reports are warnings. */
export function createProducerCheck(report: Report): Check {
  const checks = [createRunIdCheck, createRepeatCheck, createCallCheck, createActivityCheck, createSubagentCheck].map(
    (create) => create(report),
  );
  return (event) => {
    for (const check of checks) check(event);
  };
}
