import * as z from "zod";
import { fieldError, isError, type Path, type Problem, warning } from "../data/problem.js";
import { fields, validate } from "../data/validation.js";
import { compilePath, type PathMatcher, PathPattern } from "../routes/path-pattern.js";
import { conditionSchema } from "../steps/conditions.js";
import { consistent, REPLY_FIELDS } from "../steps/http.js";
import { Duration } from "../text/duration.js";
import { didYouMean, show } from "../text/messages.js";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD"];

const ONE_REPLY = {
  ...REPLY_FIELDS,
  delay: Duration.optional().describe("The time before the reply, whatever the speed."),
};

const StubReply = consistent(
  fields({
    ...ONE_REPLY,
    if: conditionSchema(["params", "query", "headers", "body", "path", "thread", "threads"])
      .optional()
      .describe("This reply is used only when the condition holds."),
    sequence: z
      .array(consistent(fields(ONE_REPLY)), "a list of replies")
      .min(1, "a list of at least one reply")
      .optional()
      .describe("Replies that are given one after another. The last one stays."),
  }),
).refine(
  ({ sequence, json, text }) => !sequence || (json === undefined && text === undefined),
  'a reply with its bodies inside "sequence"',
);

export type StubReply = z.output<typeof StubReply>;

/** Canned replies by method and path, such as `"GET /api/threads/:id"`. Of a list, the first that holds answers. */
export type StubRoutes = Record<string, StubReply | StubReply[]>;

/** For the editor's schema. */
export const WrittenRoutes = z.record(z.string(), z.union([StubReply, z.array(StubReply)]));

/** The canned replies on one plain HTTP route. */
export interface Stub {
  /** As lists show it: `GET /api/threads/:id`. */
  name: string;
  /** The same for two stubs that take the same requests. */
  key: string;
  method: string;
  match: PathMatcher;
  replies: StubReply[];
  /** Where it came from, for messages. */
  source: string;
}

/** What is wrong with a route as written, if anything. */
function mistakeIn(method: string, path: string): string | undefined {
  if (!METHODS.includes(method))
    return `must begin with a method, as in "GET /api/threads".${didYouMean(method, METHODS)}`;
  if (path.includes("?")) return 'cannot have a query. Leave it out, and test it with "if: { query.name: value }".';
  if (/^\/__mock(\/|$)/i.test(path)) return "is among the mock's own routes. Choose a path outside /__mock.";
  const [issue] = PathPattern.safeParse(path).error?.issues ?? [];
  return issue && `must have ${issue.message} after its method, with no host.`;
}

/** Warns of what loads, but can never answer as it was meant to. */
function neverAnswering(path: string, replies: StubReply[], place: Path): Problem[] {
  const [, braced] = /(?:\{|\[|<)(\w+)(?:\}|\]|>)/.exec(path) ?? [];
  const [hyphenated] = /(?<=\/):\w+-[a-z][\w-]*/i.exec(path) ?? [];
  const last = replies.findIndex((reply) => reply.if === undefined);
  const problems = [
    braced &&
      fieldError(place, `routes: ${show(path)} matches only those very brackets. For any value, write :${braced}.`),
    hyphenated &&
      fieldError(
        place,
        `routes: in ${show(path)}, the name ends at the hyphen. Write ${hyphenated.replaceAll("-", "_")}.`,
      ),
    last >= 0 &&
      last < replies.length - 1 &&
      fieldError(
        [...place, last + 1],
        'this reply is never given, because the one before it has no "if". For one after another, write "sequence:".',
      ),
  ];
  return problems.flatMap((problem) => (problem ? warning(problem) : []));
}

/** Reads the `routes` of a file or an option. There are no stubs if there is an error among the problems. */
export function readStubs(routes: unknown, source: string): { stubs: Stub[]; errors: Problem[] } {
  const errors: Problem[] = [];
  const stubs = new Map<string, Stub>();
  const written = validate(z.record(z.string(), z.unknown()), routes, ["routes"], errors) ?? {};
  for (const [route, value] of Object.entries(written)) {
    const place = ["routes", route];
    const [, verb = "", path = ""] = /^\s*(\S*)\s*(.*?)\s*$/s.exec(route) ?? [];
    const method = verb.toUpperCase();
    const key = `${method} ${path.replace(/(?<=\/):[A-Za-z_]\w*/g, ":").replace(/(?<=.)\/$/, "")}`;
    const earlier = stubs.get(key);
    const mistake =
      mistakeIn(method, path) ?? (earlier && `takes the same requests as ${show(earlier.name)}. Keep one.`);
    if (mistake) errors.push(fieldError(place, `routes: ${show(route)} ${mistake}`));
    const schema = Array.isArray(value) ? z.array(StubReply).min(1, "a list of at least one reply") : StubReply;
    const replies = [validate<StubReply | StubReply[]>(schema, value, place, errors) ?? []].flat();
    errors.push(...neverAnswering(path, replies, place));
    stubs.set(key, { name: `${method} ${path}`, key, method, match: compilePath(path), replies, source });
  }
  return { stubs: errors.some(isError) ? [] : [...stubs.values()], errors };
}
