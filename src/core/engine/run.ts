import type { RequestProblem } from "../request-rules/rule.js";
import type { McpCall } from "../responders/responder.js";
import type { RouteName } from "../routes/turn.js";

/** Stands where a scenario's or a stub's name does, for what a real backend has answered. */
export const UPSTREAM = "upstream";

export type RunStatus = "streaming" | "paused" | "finished" | "failed" | "aborted";

export type RunFailure =
  | { kind: "error"; code: string | undefined }
  | { kind: "http"; status: number }
  | { kind: "dropped" | "cut" | "crashed" };

/** What is known of a run besides its request and its events. */
export interface RunSummary {
  id: string;
  threadId: string;
  runId: string;
  route: RouteName;
  /** The query string, without its `?` and with credentials hidden. Absent when there is none. */
  query?: string;
  /** Without its triggers. */
  prompt: string;
  /** Present when the request answers a tool call, an interrupt or a card. */
  replyKind?: "yes" | "no" | "other";
  scenario: string;
  /** Why that scenario was chosen. */
  why: string;
  faults: string[];
  /** `aborted` means that the client left. */
  status: RunStatus;
  /** How it ended, in words. */
  ending?: string;
  /** @internal How a run that has failed ended, for code to branch on. */
  failure?: RunFailure;
  /** What is wrong with the request. */
  problems: RequestProblem[];
  /** These include the messages of its problems. */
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

/** A request that was not a run: a stub's call, one that went to the upstream, or one that was refused. */
export interface OtherRequest {
  method: string;
  path: string;
  status: number;
  /** The body: parsed if it is JSON, and null if it is empty or too large to keep. */
  request: unknown;
  /** Every header's name, but the values of only those that cannot hold a credential. */
  headers: Record<string, string>;
  /** The stub that answered it, or `upstream`. */
  answeredBy?: string;
  /** The faults that struck it, if any did. */
  faults?: string[];
  /** Why it was refused. */
  error?: { code: string; message: string };
}
