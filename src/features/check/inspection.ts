import { createWireCheck, type WireCheck } from "../../core/protocol/check.js";
import type { Frame, RunEvent } from "../../core/protocol/events.js";
import { createProducerCheck } from "../../core/protocol/producer.js";
import type { Report } from "../../core/protocol/rules.js";
import { createHeaderCheck } from "./answer-routes.js";
import { type Place, ProblemList } from "./problem-list.js";

/** The reference client's limit, in characters. */
const LARGEST_FRAME = 10 * 1024 * 1024;

/** Gets each frame, and the event that a client makes of it. */
export type Observer = (frame: Pick<Frame, "value">, event: RunEvent | undefined) => void;

/** The check of one stream, wherever its frames come from. */
export class Inspection {
  readonly problems = new ProblemList();
  /** Reports at the latest frame. */
  readonly report: Report = (rule, message) => this.problems.add(rule, this.#label + message, this.#place);
  #check: WireCheck = createWireCheck(this.report);
  readonly #checkProducer = createProducerCheck(this.report);
  readonly #checkHeader = createHeaderCheck(this.report);
  readonly #observe: Observer | undefined;
  #place: Place = {};
  #label = "";
  #isEmpty = true;

  constructor(observe?: Observer) {
    this.#observe = observe;
  }

  /** Ends the stream so far, if there is one. What follows is another reply, whose problems begin with `label`. */
  restart(label = ""): void {
    if (!this.#isEmpty) this.end();
    this.#check = createWireCheck(this.report);
    this.#label = label;
    this.#isEmpty = true;
  }

  see(frame: Omit<Frame, "line"> & { line?: number }): RunEvent | undefined {
    if (frame.startsStream) this.restart();
    this.#isEmpty = false;
    this.#place = { event: (this.#place.event ?? 0) + 1, line: frame.line };
    if (frame.text.length > LARGEST_FRAME)
      this.report("framing", "The frame is over 10 MB, which is the client's limit. Send its content in parts.");
    const event = this.#check.frame(frame);
    if (event) this.#checkProducer(event);
    if (event) this.#checkHeader(event);
    this.#observe?.(frame, event);
    return event;
  }

  end(): void {
    this.#check.end();
  }
}
