import type { McpCall } from "../responders/responder.js";
import type { RouteName } from "../routes/turn.js";

export type RunStatus = "streaming" | "paused" | "finished" | "failed" | "aborted";

/** What is known of a run besides its request and its events. */
export interface RunSummary {
  id: string;
  threadId: string;
  runId: string;
  route: RouteName;
  /** Without its triggers. */
  prompt: string;
  scenario: string;
  /** Why that scenario was chosen. */
  why: string;
  faults: string[];
  /** `aborted` means that the client left. */
  status: RunStatus;
  /** How it ended, in words. */
  ending?: string;
  warnings: string[];
  /** Absent when the run made none. */
  mcpCalls?: McpCall[];
  startedAt: string;
  durationMs?: number;
}

/** A run in the journal. */
export interface Run extends RunSummary {
  path: string;
  /** Every header's name, but the values of only those that cannot hold a credential. */
  headers: Record<string, string>;
  /** The body that the UI sent; null if it was too large to keep. */
  request: Record<string, unknown> | null;
  events: { type: string; [field: string]: unknown }[];
  /** What the journal's bounds have cut, in words. */
  truncated?: string[];
}
