import type { Route } from "../routes/turn.js";
import type { EventStream } from "../stream/timing.js";
import type { Replayed } from "./kept-run.js";

/** A run as the engine is asked for it, by the router or by CopilotKit's routes. */
export interface RunOrder {
  route: Route;
  params: Record<string, string>;
  /** The parsed body, if it has been parsed already. */
  body?: Record<string, unknown>;
  /** Changes the responder's events, before any fault does. */
  adapt?(events: EventStream): EventStream;
  /** The run is no part of its conversation, so its thread does not keep it. */
  isAside?: boolean;
  replayed?: Replayed;
}

/** Ends a run at once. With a reason, the journal gives that as its ending, and adds `lastFrames` to its events. */
export type EndRun = (reason?: string, lastFrames?: string) => void;
