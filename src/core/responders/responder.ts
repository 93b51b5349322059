import type { CallToolResult, Tool } from "@modelcontextprotocol/server";
import type { Fault } from "../faults/parse.js";
import type { Turn } from "../routes/turn.js";
import type { EventStream } from "../stream/timing.js";
import type { NewId } from "../text/ids.js";
import type { TimeLimit } from "../text/patterns.js";

/** Anything that answers a turn with events: a scenario, a recording, a fixture's server, a real backend or a model. */
export interface Responder {
  /** Shown in the journal and the log. */
  name: string;
  /** Faults for each of its runs. */
  faults?: Fault[];
  /** Set when events come at a backend's or a model's own pace, so that they cannot be read ahead. */
  live?: true;
  /** Set when its events are a real backend's, live or recorded. They are sent as they are, and to trusted pages only. */
  isFromBackend?: true;
  /** The whole run. No work starts until the first batch is asked for, and a fault may never ask. */
  respond(turn: Turn, context: RunContext): EventStream;
}

/** What a responder gets besides the turn. */
export interface RunContext {
  newId: NewId;
  seed: number | undefined;
  hasFaults: boolean;
  /** Whether the mock runs at the speed `instant`. */
  isInstant: boolean;
  services: RunServices;
}

/** A call to an outside MCP server. */
export interface McpCall {
  kind: "tool" | "resource" | "prompt";
  name: string;
  server?: string;
  /** `simulated` means that the step's `fallback` stood in. */
  status: "ok" | "failed" | "simulated";
  /** Why it is not ok. */
  reason?: string;
  durationMs: number;
}

/** What a call of an MCP tool gave. */
export interface ToolOutcome {
  /** @internal MCP's types are left out of the published ones, because users do not install those packages. */
  result: CallToolResult;
  /** For a tool that opens an MCP App: the app's address, and the server that has it. */
  app?: { resourceUri: string; serverId: string };
}

export function errorOutcome(text: string): ToolOutcome {
  return { result: { isError: true, content: [{ type: "text", text }] } };
}

/** The fixtures, ready to be called. `origin` is where their own pages are served, if anywhere. */
export interface FixtureTools {
  call(name: string, args: unknown, origin: string | undefined): ToolOutcome;
  /** The result for a frontend's `__proxiedMCPRequest`. */
  appRequest(request: unknown, origin: string | undefined): unknown;
}

export interface McpRequest extends Pick<McpCall, "kind" | "name" | "server"> {
  args: Record<string, unknown>;
}

/** Resources, prompts and errors are all given the shape of a tool's result. */
export interface McpOutcome extends ToolOutcome {
  server?: string;
  /** No server answered. */
  unavailable?: boolean;
}

/** The outside MCP servers. Nothing here rejects. */
export interface McpServers {
  call(request: McpRequest, signal: AbortSignal): Promise<McpOutcome>;
  /** What a model may call, on the servers that can be reached. @internal */
  tools(signal: AbortSignal): Promise<{ server: string; tool: Tool }[]>;
  /** The result for a frontend's `__proxiedMCPRequest`, or undefined if it names none of these servers. */
  appRequest(request: unknown, signal: AbortSignal): Promise<unknown>;
  close(): Promise<void>;
}

/** What a run may use besides its request. Each part loads on first use. */
export interface Services {
  fixtures(): Promise<FixtureTools>;
  /** The fixtures as a model is told of them. Absent where there can be no model. @internal */
  listFixtures?(): Tool[];
  /** Absent when no server is configured. */
  mcp?(): Promise<McpServers>;
  /** Stops a pattern that backtracks. Absent in a browser. */
  timeLimit?: TimeLimit;
}

/** In milliseconds: how long `warnIfSlow` waits. */
export const SLOW = 3000;

/** The services, with what belongs to one run. */
export interface RunServices extends Services {
  /** The address of this mock's own pages. It is undefined in a browser, and under a seed. */
  origin: string | undefined;
  /** Aborts when the client leaves. */
  signal: AbortSignal;
  /** Adds a call to the run's entry in the journal. */
  noteCall(call: McpCall): void;
  /** Adds a warning to that entry. */
  warn(message: string): void;
  /** Logs a warning in a few seconds, unless the result is called first. */
  warnIfSlow(message: string): () => void;
  /** Corrects that entry, when another scenario turns out to answer. */
  reassign(scenario: string, why: string): void;
  /** Logs an error with its stack. */
  logError(error: unknown): void;
}

/** The result for what an MCP App asks of its server, which is an outside one or else the fixtures. */
export async function answerAppRequest(request: unknown, services: RunServices): Promise<unknown> {
  const fromServer = await (await services.mcp?.())?.appRequest(request, services.signal);
  return fromServer ?? (await services.fixtures()).appRequest(request, services.origin);
}
