import { stripVTControlCharacters } from "node:util";

/** Wrong use, or a UI that cannot be driven. The message gives the cause and what to try. */
export class AuditError extends Error {
  /** The page as it was, in JPEG. */
  screenshot: Buffer | undefined;
}

/** The page has stopped answering the browser. */
export class FrozenError extends AuditError {}

/** The tab has taught the audit something about the page, and the work starts again in a fresh one. */
export class StartOver extends Error {}

/** Playwright's messages begin with the name of the call, and end with a log. */
export function firstLineOf(error: unknown): string {
  const message = stripVTControlCharacters(error instanceof Error ? error.message : String(error));
  return (message.split("\n")[0] ?? "").replace(/^\w+\.\w+: /, "").replace(/\.$/, "");
}

/** Rejects if the work takes longer. The work itself goes on. */
export function within<T>(milliseconds: number, work: Promise<T>, late: () => Error): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), milliseconds);
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
