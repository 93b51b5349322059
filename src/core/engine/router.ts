import { isRecord, parseOrText } from "../data/json.js";
import { agentRoute } from "../routes/agent.js";
import { type MockRequest, parseBody } from "../routes/http.js";
import { paramsOf, routeAt } from "../routes/index.js";
import type { Route } from "../routes/turn.js";

/** The journal and the controls are under this path. Only a server has them, but nothing else may take it. */
export const CONTROL_PATH = "/__mock";

/** As much of a request as says where it goes. Without a body, only the method and the path count. */
export type Address = Pick<MockRequest, "method" | "path"> & { body?: string };

export interface RunDestination {
  kind: "run";
  route: Route;
  params: Record<string, string>;
  /** The parsed body, when that and not the path showed the request to be a run. */
  body?: Record<string, unknown>;
}

export type Destination = RunDestination | { kind: "control" } | { kind: "unknown" };

const withoutEndSlash = (path: string): string => path.replace(/(?<=.)\/$/, "");

/** Says what a request is. The server, the middleware, the browser's `fetch` and Playwright's redirect all ask it. */
export class Router {
  readonly #agentPaths: Set<string>;

  /** `agentPaths` act as the agent route. */
  constructor(agentPaths: string[] = []) {
    this.#agentPaths = new Set(agentPaths.map(withoutEndSlash));
  }

  /** Throws an HttpError for a body that looks like a run's but is not JSON. */
  find({ method, path, body }: Address): Destination {
    if (path === CONTROL_PATH || path.startsWith(`${CONTROL_PATH}/`)) return { kind: "control" };
    if (method !== "POST") return { kind: "unknown" };
    const route = routeAt(path) ?? (this.#agentPaths.has(withoutEndSlash(path)) ? agentRoute : undefined);
    if (route) return { kind: "run", route, params: paramsOf(route, path) };
    // This lets a UI keep the path that it has.
    const parsed = body?.includes("messages") ? parseBody(body) : undefined;
    if (isRecord(parsed) && "messages" in parsed) return { kind: "run", route: agentRoute, params: {}, body: parsed };
    return { kind: "unknown" };
  }

  /** Whether to take a request away from an app that has routes of its own, where `messages` alone proves nothing. */
  claims({ method, path, body = "" }: Address): boolean {
    const input = parseOrText(body);
    const isRunInput =
      isRecord(input) &&
      Array.isArray(input.messages) &&
      ["threadId", "runId", "thread_id", "run_id"].some((id) => id in input);
    const { kind } = this.find({ method, path, body: isRunInput ? body : undefined });
    return kind !== "unknown" && kind !== "control";
  }
}
