import type { Fault } from "../faults/parse.js";
import type { MockRequest } from "../routes/http.js";
import type { Turn } from "../routes/turn.js";
import type { EventStream } from "../stream/timing.js";
import type { NewId } from "../text/ids.js";
import type { RunServices } from "./services.js";

/** Anything that answers a turn with events: a scenario, a recording, a fixture's server, a real backend or a model. */
export interface Responder {
  /** Shown in the journal and the log. */
  name: string;
  /** Faults for each of its runs. */
  faults?: Fault[];
  /** Set when events come at a backend's or a model's own pace, so that they cannot be read ahead. */
  live?: true;
  /** The whole run. No work starts until the first batch is asked for, and a fault may never ask. */
  respond(turn: Turn, context: RunContext): EventStream;
}

/** What a responder gets besides the turn. */
export interface RunContext {
  request: MockRequest;
  newId: NewId;
  seed: number | undefined;
  hasFaults: boolean;
  services: RunServices;
}
