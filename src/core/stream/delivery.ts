import type { HttpReply } from "../routes/http.js";
import type { FrameStyle } from "./frames.js";

/** Milliseconds to wait before a drop, because a browser discards unread bytes when a connection breaks. */
export const TIME_TO_READ = 150;

export interface Head {
  status: number;
  headers: HttpReply["headers"];
  /** A real backend's own, which give way to `headers`. */
  relayed?: Record<string, string | string[]>;
  /** False when the reply must lack CORS headers. */
  cors: boolean;
}

/** Where a reply goes: a socket, or a stream inside a browser. */
export interface Sink {
  /** The head goes out with the first write, even an empty one. */
  start(head: Head): void;
  /** Returns a promise when the reader is behind. Nothing more is written until it settles. */
  write(data: string | Uint8Array): Promise<void> | undefined;
  end(data: string): void;
  /** Breaks the connection, once what was written has arrived. */
  drop(): void;
  /** Lets a busy server choose when a run that is due goes on. */
  wake?(goOn: () => void): void;
}

/** How a run's events become timed bytes. It is settled before the first event is made. */
export interface Delivery {
  /** Infinity sends everything at once. */
  speed: number;
  /** Timestamps come from the schedule, not from the clock. */
  seeded: boolean;
  cors: boolean;
  /** The least gap between events, at speed 1. */
  leastGap: number;
  /** Milliseconds before the first byte. */
  wait: number;
  /** The events may fall silent after any batch. */
  live?: boolean;
  /** Sent in place of the run. */
  reply?: HttpReply;
  style?: FrameStyle;
  burst?: boolean;
  split?: boolean;
  /** Data for one more frame, after the last event. */
  trailer?: string;
  drop?: boolean;
}
