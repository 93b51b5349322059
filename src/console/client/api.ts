import { useEffect, useState } from "preact/hooks";
import { isRecord, parseOrText } from "../../core/data/json.js";

export const CONSOLE_API = "/__mock/console";
/** Milliseconds between polls of what changes by itself, such as a run. */
export const FAST_POLL = 400;
/** Milliseconds between polls of what changes when a file is saved. */
export const SLOW_POLL = 1500;
const AFTER_REFUSAL = 10_000;
const TIMEOUT = 15_000;

/** A request that failed. Without a `code`, the answer did not come from the mock. */
export class RequestError extends Error {
  readonly code: string | undefined;

  constructor(message: string, code?: string) {
    super(message);
    this.code = code;
  }
}

/** Words a reply that is not OK. For a 403, it adds the flag that would let this page in. */
export function failureOf(status: number, body: string): RequestError {
  const cures: Record<string, string> = {
    host_not_allowed: `Here, that is: --allow-host ${location.hostname}`,
    origin_not_allowed: `Here, that is: --allow-origin ${location.origin} (or let your proxy pass the Host header on).`,
  };
  const parsed = parseOrText(body);
  const { code, message } = isRecord(parsed) && isRecord(parsed.error) ? parsed.error : {};
  if (typeof code !== "string") return new RequestError(`HTTP ${status}, without a JSON error.`);
  const opening = `${message}`.startsWith(`HTTP ${status}`) ? "" : `HTTP ${status}: `;
  return new RequestError(`${opening}${message} ${cures[code] ?? ""}`.trim(), code);
}

export function asFailure(error: unknown): RequestError {
  return error instanceof RequestError ? error : new RequestError("The mock is not answering.");
}

/** Throws a RequestError for a reply that is not OK. */
export async function fetchOk(method: string, path: string, body?: unknown): Promise<Response> {
  const signal = AbortSignal.timeout(TIMEOUT);
  // The cache is skipped, because its lock makes tabs that ask for the same address wait for each other.
  const response = await fetch(path, { method, body: JSON.stringify(body), cache: "no-store", signal });
  if (!response.ok) throw failureOf(response.status, await response.text());
  return response;
}

/** Gives the reply's JSON, or undefined for a 204. */
export async function request<T>(method: string, path: string, body?: unknown): Promise<T | undefined> {
  const response = await fetchOk(method, path, body);
  return response.status === 204 ? undefined : response.json();
}

const sleepers = new Set<() => void>();

/** Makes every poll ask at once. */
export function pollNow(): void {
  for (const wake of [...sleepers]) wake();
}

document.addEventListener("visibilitychange", pollNow);

function sleep(milliseconds: number): Promise<void> {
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

/** Calls `ask` until it gives false. Call the result to stop earlier. */
export function poll(every: number, ask: () => Promise<boolean>): () => void {
  let going = true;
  void (async () => {
    while (going && (await ask())) await sleep(every);
  })();
  return () => {
    going = false;
  };
}

export interface Polled<T> {
  /** The last good answer. It is kept when a later request fails. */
  data?: T;
  failure?: RequestError;
}

/** Keeps one private route's answer up to date, through restarts of the mock. `path` must not change. */
export function usePolled<T>(path: string, every: number): Polled<T> {
  const [polled, setPolled] = useState<Polled<T>>({});
  useEffect(() => {
    let seen = "";
    return poll(every, async () => {
      try {
        const answer = await request<{ version: string; data: T }>("GET", `${CONSOLE_API}/${path}?seen=${seen}`);
        if (answer) setPolled({ data: answer.data });
        seen = answer?.version ?? seen;
      } catch (error) {
        seen = "";
        const failure = asFailure(error);
        setPolled(({ data }) => ({ data, failure }));
        // The mock logs every refusal, so asking often would flood its log.
        if (failure.code && failure.code !== "unknown_fixture") await sleep(AFTER_REFUSAL);
      }
      return true;
    });
  }, [path, every]);
  return polled;
}

/** The answer of a private route that never changes. A failed request is tried again. */
export function useFetched<T>(path: string): T | undefined {
  const [data, setData] = useState<T | undefined>(undefined);
  useEffect(
    () =>
      poll(SLOW_POLL, async () => {
        const answer = await request<T>("GET", `${CONSOLE_API}/${path}`).catch(() => undefined);
        setData(answer);
        return answer === undefined;
      }),
    [path],
  );
  return data;
}
