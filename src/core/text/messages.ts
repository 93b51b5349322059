// How values, errors and names are written into messages.
import { distance } from "fastest-levenshtein";

/** A value as it appears in a message: quoted, on one line, and short. */
export function show(value: unknown): string {
  const text = typeof value === "number" ? String(value) : (JSON.stringify(value) ?? String(value));
  return text.length > 80 ? `${text.slice(0, 77)}…` : text;
}

const LONGEST_KEPT = 2000;

/** A text cut to a length that is worth keeping. It is copied, because a slice keeps the whole original in memory. */
export function shorten(text: string): string {
  return text.length > LONGEST_KEPT ? `${[...text.slice(0, LONGEST_KEPT)].join("")}…` : text;
}

/** Errors are read by shape, because under Jest those that Node throws are no instances of the global Error. */
function fieldOf(error: unknown, name: "message" | "stack" | "code"): string | undefined {
  const value: unknown = Object(error)[name];
  return typeof value === "string" ? value : undefined;
}

export const reasonOf = (error: unknown): string => fieldOf(error, "message") ?? String(error);
export const stackOf = (error: unknown): string | undefined => fieldOf(error, "stack");
export const codeOf = (error: unknown): string | undefined => fieldOf(error, "code");

/** The innermost reason, since `fetch` itself says only "fetch failed". */
export function causeOf(error: unknown): string {
  if (error instanceof AggregateError && error.errors.length > 0) return causeOf(error.errors[0]);
  if (error instanceof Error && error.cause instanceof Error) return causeOf(error.cause);
  return reasonOf(error).trim() || String(codeOf(error));
}

/** A sentence that suggests the known names which look like a mistyped one, or nothing when none does. */
export function didYouMean(typed: string, known: Iterable<string>): string {
  const word = String(typed).toLowerCase().slice(0, 60);
  const limit = Math.max(word.length > 3 ? 2 : 1, Math.floor(word.length / 3));
  const near = [...known]
    .map((name) => ({ name, edits: distance(word, name.toLowerCase()) }))
    .filter(({ name, edits }) => edits <= limit || (word.length > 2 && name.toLowerCase().includes(word)))
    .sort((a, b) => a.edits - b.edits)
    .slice(0, 3)
    .map(({ name }) => `"${name}"`);
  return near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
}
