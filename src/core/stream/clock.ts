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

/** For a command that wants a run's events, and not its silences: each wait moves the time on, and ends at once. */
export function skippingClock(): Clock {
  let time = 0;
  return {
    now: () => time,
    date: () => time,
    after(milliseconds, callback) {
      time += milliseconds;
      queueMicrotask(callback);
      return () => {};
    },
  };
}
