import { type EventOf, isRunWide, ownerOf, type RunEvent } from "./events.js";
import type { Report } from "./rules.js";

type Chunk = EventOf<"TEXT_MESSAGE_CHUNK" | "TOOL_CALL_CHUNK" | "REASONING_MESSAGE_CHUNK">;

/** An item that chunks are streaming. Each agent, main or sub, has at most one. */
interface ChunkedItem {
  id: string;
  owner: string | undefined;
  first: Chunk;
}

const KEEPS_ITEM_OPEN = new Set([
  "RAW",
  "ACTIVITY_SNAPSHOT",
  "ACTIVITY_DELTA",
  "REASONING_ENCRYPTED_VALUE",
  "SUBAGENT_STARTED",
]);

function isChunk(event: RunEvent): event is Chunk {
  const { type } = event;
  return type === "TEXT_MESSAGE_CHUNK" || type === "TOOL_CALL_CHUNK" || type === "REASONING_MESSAGE_CHUNK";
}

/** Rewrites `*_CHUNK` events as START, CONTENT and END, as a client does before it looks at them. */
export function createChunkExpander(report: Report = () => {}): (event: RunEvent) => RunEvent[] {
  const openItems = new Map<string | undefined, ChunkedItem>();

  function close(owner: string | undefined): RunEvent[] {
    const open = openItems.get(owner);
    openItems.delete(owner);
    return open ? [triadOf(open).end] : [];
  }

  function continued(chunk: Chunk, id: string | undefined): ChunkedItem | undefined {
    const alike = [...openItems.values()].filter((open) => open.first.type === chunk.type);
    if (id !== undefined) return alike.find((open) => open.id === id);
    const owner = ownerOf(chunk);
    const own = alike.find((open) => open.owner === owner);
    return own ?? (owner === undefined && alike.length === 1 ? alike[0] : undefined);
  }

  return (event) => {
    if (isRunWide(event)) return [...[...openItems.keys()].flatMap(close), event];
    if (KEEPS_ITEM_OPEN.has(event.type)) return [event];
    if (!isChunk(event)) return [...close(ownerOf(event)), event];

    const id = event.type === "TOOL_CALL_CHUNK" ? event.toolCallId : event.messageId;
    const events: RunEvent[] = [];
    let open = continued(event, id);
    if (open) {
      checkAgreement(open, event, report);
    } else if (id === undefined || (event.type === "TOOL_CALL_CHUNK" && event.toolCallName === undefined)) {
      const fields = event.type === "TOOL_CALL_CHUNK" ? "toolCallId and toolCallName" : "messageId";
      report("chunk", `${event.type} continues nothing, since other events end a run of chunks. Give it ${fields}.`);
      return [];
    } else {
      open = { id, owner: ownerOf(event), first: event };
      events.push(...close(open.owner), triadOf(open).start);
      openItems.set(open.owner, open);
    }
    if (event.delta !== undefined) events.push(triadOf(open).content(event.delta));
    return events;
  };
}

function checkAgreement(open: ChunkedItem, chunk: Chunk, report: Report): void {
  const first: Record<string, unknown> = { role: "assistant", ...open.first };
  const next: Record<string, unknown> = chunk;
  const fields = chunk.type === "TOOL_CALL_CHUNK" ? ["toolCallName", "parentMessageId"] : ["role", "name"];
  for (const field of ["subagentRunId", ...(chunk.type === "REASONING_MESSAGE_CHUNK" ? [] : fields)]) {
    if (next[field] === undefined || next[field] === first[field]) continue;
    const value = JSON.stringify(next[field]);
    report("chunk", `${chunk.type} has ${field} ${value}, unlike the first chunk of "${open.id}". Leave it out.`);
  }
}

interface Triad {
  start: RunEvent;
  content(delta: string): RunEvent;
  end: RunEvent;
}

function triadOf({ id, owner: subagentRunId, first }: ChunkedItem): Triad {
  if (first.type === "TOOL_CALL_CHUNK") {
    const item = { toolCallId: id, subagentRunId };
    const { toolCallName = "", parentMessageId } = first;
    return {
      start: { type: "TOOL_CALL_START", ...item, toolCallName, parentMessageId },
      content: (delta) => ({ type: "TOOL_CALL_ARGS", ...item, delta }),
      end: { type: "TOOL_CALL_END", ...item },
    };
  }
  const item = { messageId: id, subagentRunId };
  if (first.type === "TEXT_MESSAGE_CHUNK") {
    return {
      start: { type: "TEXT_MESSAGE_START", ...item, role: first.role ?? "assistant", name: first.name },
      content: (delta) => ({ type: "TEXT_MESSAGE_CONTENT", ...item, delta }),
      end: { type: "TEXT_MESSAGE_END", ...item },
    };
  }
  return {
    start: { type: "REASONING_MESSAGE_START", ...item, role: "reasoning" },
    content: (delta) => ({ type: "REASONING_MESSAGE_CONTENT", ...item, delta }),
    end: { type: "REASONING_MESSAGE_END", ...item },
  };
}
