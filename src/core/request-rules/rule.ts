import type { Turn } from "../routes/turn.js";
import type { Calls } from "./calls.js";
import type { Seen } from "./seen.js";

/** Something wrong with what a UI has sent. */
export interface RequestProblem {
  rule: string;
  /** An error is what a real backend refuses. A stock client never gets one through a fault, Stop or a reload. */
  severity: "error" | "warning";
  /** Names the place, what a real backend does with it, and the cure. */
  message: string;
}

/** A request, with what is known of its thread. */
export interface Judged extends Calls {
  /** Its `messages` are those that the request brought. */
  turn: Omit<Turn, "request">;
  /** Undefined if the thread is not known. */
  seen: Seen | undefined;
}

export type Finding = Omit<RequestProblem, "rule">;

export interface RequestRule {
  name: string;
  /** The worst that it finds. */
  severity: RequestProblem["severity"];
  /** Completes "The request has…". */
  description: string;
  find(request: Judged): Iterable<Finding>;
}

export const error = (message: string): Finding => ({ severity: "error", message });
export const warning = (message: string): Finding => ({ severity: "warning", message });
