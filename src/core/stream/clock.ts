/** Time, as an argument, because test runners replace the global timers. */
export interface Clock {
  /** Milliseconds that never go back, for measuring. */
  now(): number;
  /** Milliseconds since 1970. */
  date(): number;
  /** Calls back after that long, unless the result is called first. */
  after(milliseconds: number, callback: () => void): () => void;
}

/** Reads the globals at each call, so it follows a test's fake timers. */
export const pageClock: Clock = {
  now: () => performance.now(),
  date: () => Date.now(),
  after(milliseconds, callback) {
    const timer = setTimeout(callback, milliseconds);
    return () => clearTimeout(timer);
  },
};
