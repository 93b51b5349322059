import * as z from "zod";
import { percentDecoded } from "../text/encoding.js";

/** Gives the values of a path's `:name` parts, or undefined if the path does not fit. */
export type PathMatcher = (path: string) => Record<string, string> | undefined;

/** Each further `*` would multiply the time that a long path can take to match. */
export const PathPattern = z
  .string()
  .regex(/^\/[^?#]*$/, 'a path such as "/api/chat"')
  .regex(/^[^*]*(\*[^*]*){0,2}$/, "a path with at most two *");

/** `:name` stands for one part of a path, and `*` for any text. A slash at the end makes no difference. */
export function compilePath(pattern: string): PathMatcher {
  const names: string[] = [];
  // Paths arrive percent-encoded, so a pattern's own spaces and accents are encoded too.
  const encoded = pattern
    .replace(/\/$/, "")
    .replace(/[^!-~]+/g, (text) => new URL(`http://host/${text}/`).pathname.slice(1, -1));
  const source = encoded.replace(/(?<=\/):([A-Za-z_]\w*)|\*|[\\^$.+?()[\]{}|]/g, (found, name?: string) => {
    if (name) names.push(name);
    return name ? "([^/]+)" : found === "*" ? ".*" : `\\${found}`;
  });
  const regexp = new RegExp(`^${source}/?$`);
  return (path) => {
    const values = regexp.exec(path)?.slice(1);
    return values && Object.fromEntries(names.map((name, index) => [name, percentDecoded(values[index] ?? "")]));
  };
}
