import { useEffect, useState } from "preact/hooks";
import { isRecord, parseOrText } from "../../core/data/json.js";

export const PRIVATE = "/__mock/console";
/** Milliseconds between two looks at something that changes by itself, and at something that changes with a file. */
export const OFTEN = 400;
export const SELDOM = 1500;
const AFTER_REFUSAL = 10_000;
const PATIENCE = 15_000;

/** A request that failed. Without a `code`, the answer did not come from the mock. */
export class Failed extends Error {
  readonly code: string | undefined;

  constructor(message: string, code?: string) {
    super(message);
    this.code = code;
  }
}

/** What the mock's `{error}` says, with the cure for a 403 at this page's own address. */
export function failureOf(status: number, body: string): Failed {
  const cures: Record<string, string> = {
    host_not_allowed: `Here, that is: --allow-host ${location.hostname}`,
    origin_not_allowed: `Here, that is: --allow-origin ${location.origin} (or let your proxy pass the Host header on).`,
  };
  const parsed = parseOrText(body);
  const { code, message } = isRecord(parsed) && isRecord(parsed.error) ? parsed.error : {};
  if (typeof code !== "string") return new Failed(`HTTP ${status}, without a JSON error.`);
  return new Failed(`HTTP ${status}: ${message} ${cures[code] ?? ""}`.trim(), code);
}

export function asFailure(error: unknown): Failed {
  return error instanceof Failed ? error : new Failed("The mock is not answering.");
}

/** Gives undefined for a 204. */
export async function request<T>(method: string, path: string, body?: unknown): Promise<T | undefined> {
  const signal = AbortSignal.timeout(PATIENCE);
  // Past the cache, whose lock would make tabs that ask the same thing wait for each other.
  const response = await fetch(path, { method, body: JSON.stringify(body), cache: "no-store", signal });
  if (!response.ok) throw failureOf(response.status, await response.text());
  return response.status === 204 ? undefined : response.json();
}

const sleepers = new Set<() => void>();

/** Makes everything that polls look now. */
export function lookAgain(): void {
  for (const wake of [...sleepers]) wake();
}

document.addEventListener("visibilitychange", lookAgain);

function rest(milliseconds: number): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      sleepers.delete(wake);
      resolve();
    };
    // A hidden tab asks nothing until it is shown again.
    const timer = setTimeout(() => document.hidden || wake(), milliseconds);
    sleepers.add(wake);
  });
}

/** Calls `look` until it gives false, or until the function that this returns is called. */
export function repeat(every: number, look: () => Promise<boolean>): () => void {
  let going = true;
  void (async () => {
    while (going && (await look())) await rest(every);
  })();
  return () => {
    going = false;
  };
}

export interface Polled<T> {
  /** The last good answer, which outlives a failure. */
  data?: T;
  failure?: Failed;
}

/** Keeps one private route's answer up to date, through restarts of the mock. `path` must not change. */
export function usePolled<T>(path: string, every: number): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({});
  useEffect(() => {
    let seen = "";
    return repeat(every, async () => {
      try {
        const answer = await request<{ version: string; data: T }>("GET", `${PRIVATE}/${path}?seen=${seen}`);
        if (answer) setPolled({ data: answer.data });
        seen = answer?.version ?? seen;
      } catch (error) {
        seen = "";
        const failure = asFailure(error);
        setPolled(({ data }) => ({ data, failure }));
        // The mock logs every refusal.
        if (failure.code) await rest(AFTER_REFUSAL);
      }
      return true;
    });
  }, [path, every]);
  return polled;
}
