import type { Show } from "../../core/engine/run-in-process.js";
import { createChunkExpander } from "../../core/protocol/chunks.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { McpCall } from "../../core/responders/responder.js";
import { show } from "../../core/text/messages.js";
import { oneLine } from "../../node/log.js";
import { styled } from "../command-line/terminal.js";

/** Shows a run as a person would want to read it: the text as it streams, and a line for everything else. */
export function createRenderer(): Show {
  const expand = createChunkExpander();
  const calls = new Map<string, string>();
  let midLine = false;

  const write = (text: string, dim: boolean): void => {
    const safe = text.replace(/[^\n\t]+/g, oneLine);
    process.stdout.write(dim ? styled("dim", safe) : safe);
    if (text) midLine = !text.endsWith("\n");
  };
  const endLine = (): void => write(midLine ? "\n" : "", false);
  const note = (text: string | undefined): void => {
    endLine();
    if (text) write(`· ${oneLine(text)}\n`, true);
  };

  return (data, known) => {
    if (!known) return note(`not an AG-UI event: ${show(data)}`);
    for (const event of expand(known)) {
      if (event.type === "TEXT_MESSAGE_CONTENT") write(event.delta, false);
      else if (event.type === "REASONING_MESSAGE_CONTENT") write(event.delta, true);
      else if (event.type === "TOOL_CALL_START") calls.set(event.toolCallId, `${event.toolCallName} `);
      else if (event.type === "TOOL_CALL_ARGS") calls.set(event.toolCallId, calls.get(event.toolCallId) + event.delta);
      else if (event.type === "TOOL_CALL_END") note(`call ${calls.get(event.toolCallId)}`);
      else note(describe(event));
    }
  };
}

export function describeCall({ kind, name, server, status, durationMs }: McpCall): string {
  return oneLine(`MCP ${kind} ${name}${server ? ` on ${server}` : ""}: ${status}, ${durationMs} ms`);
}

function describe(event: RunEvent): string | undefined {
  switch (event.type) {
    case "REASONING_START":
      return "reasoning";
    case "STEP_STARTED":
      return `step ${event.stepName}`;
    case "TOOL_CALL_RESULT":
      return `result ${typeof event.content === "string" ? event.content.slice(0, 200) : show(event.content)}`;
    case "STATE_SNAPSHOT":
      return `state ${show(event.snapshot)}`;
    case "STATE_DELTA":
      return `state patch ${show(event.delta)}`;
    case "ACTIVITY_SNAPSHOT":
      return `activity ${event.activityType} ${show(event.content)}`;
    case "ACTIVITY_DELTA":
      return `activity ${event.activityType} patch ${show(event.patch)}`;
    case "MESSAGES_SNAPSHOT":
      return `snapshot of ${event.messages.length} messages`;
    case "CUSTOM":
      return `custom ${event.name} ${show(event.value)}`;
    case "SUBAGENT_STARTED":
      return `subagent ${event.name}`;
    case "SUBAGENT_ERROR":
    case "RUN_ERROR":
      return `${event.type} ${event.code ? `${event.code}: ` : ""}${event.message}`;
    default:
      return undefined;
  }
}
