import { reasonOf } from "../core/data/validation.js";
import { codeOf } from "../node/files.js";

/** The innermost reason: `fetch` itself says only "fetch failed". */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return causeOf(error.errors[0]);
  if (error instanceof Error && error.cause instanceof Error) return causeOf(error.cause);
  return reasonOf(error).trim() || String(codeOf(error));
}
