import type { Route } from "./routes/turn.js";

/** A POST to a mock route, from any runtime. */
export interface MockRequest {
  path: string;
  query: URLSearchParams;
  /** With lower-case names. */
  headers: Readonly<Record<string, string | string[] | undefined>>;
  body: string;
  /** Where the mock serves its own pages, if it does. */
  origin?: string;
  /** When the caller knows better than the path. */
  route?: Route;
}
