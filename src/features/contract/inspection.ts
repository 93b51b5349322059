import type { RunEvent } from "../../core/protocol/events.js";
import type { Frame } from "../../core/protocol/frame.js";
import type { Report } from "../../core/protocol/rules.js";
import { createWireCheck, type WireCheck } from "../../core/protocol/wire-check.js";
import { type Place, ProblemList } from "./problem-list.js";
import { createRepeatCheck } from "./repeats.js";

/** The reference client's limit, in characters. */
const LARGEST_FRAME = 10 * 1024 * 1024;

/** Gets each frame, and the event that a client makes of it. */
export type Observer = (frame: Frame, event: RunEvent | undefined) => void;

/** The check of one stream, wherever its frames come from. */
export class Inspection {
  readonly problems = new ProblemList();
  /** Reports at the latest frame. */
  readonly report: Report = (rule, message) => this.problems.add(rule, message, this.#place);
  readonly #check: WireCheck = createWireCheck(this.report);
  readonly #checkRepeats = createRepeatCheck(this.report);
  readonly #observe: Observer | undefined;
  #place: Place = {};

  constructor(observe?: Observer) {
    this.#observe = observe;
  }

  see(frame: Frame): RunEvent | undefined {
    this.#place = { event: (this.#place.event ?? 0) + 1, line: frame.line };
    if (frame.text.length > LARGEST_FRAME)
      this.report("framing", "The frame is over 10 MB, which is the client's limit. Send its content in parts.");
    const event = this.#check.frame(frame);
    if (event) this.#checkRepeats(event);
    this.#observe?.(frame, event);
    return event;
  }

  end(): void {
    this.#check.end();
  }
}
