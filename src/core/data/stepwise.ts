/** Long work that yields wherever it may be interrupted, so that a server can answer requests in between. */
export type Stepwise<T> = Generator<void, T>;

export function allAtOnce<T>(work: Stepwise<T>): T {
  for (let step = work.next(); ; step = work.next()) if (step.done) return step.value;
}
