import type { CopilotKitCall } from "../copilotkit/calls.js";
import { CallFinder } from "../copilotkit/finder.js";
import { isRecord, parseOrText } from "../data/json.js";
import type { Services } from "../responders/responder.js";
import { agentRoute } from "../routes/agent.js";
import { HttpError, type MockRequest, parseBody } from "../routes/http.js";
import { matchRoute } from "../routes/index.js";
import { compilePath, type PathMatcher } from "../routes/path-pattern.js";
import { answerStubs, matchingStubs, type StubAnswer, type StubMatch, type StubServices } from "../stubs/reply.js";
import type { Stub } from "../stubs/stub.js";
import { show } from "../text/messages.js";
import type { RunOrder } from "../threads/run-order.js";

/** The journal and the controls are under this path. Only a server has them, but nothing else may take it. */
export const CONTROL_PATH = "/__mock";

/** As much of a request as says where it goes. Without a body, only the method and the path count. */
export type Address = Pick<MockRequest, "method" | "path"> & { body?: string };

export type Destination =
  | ({ kind: "run" } & RunOrder)
  | { kind: "copilotkit"; call: CopilotKitCall }
  | { kind: "stub"; answer: StubAnswer }
  | { kind: "control" }
  | { kind: "unknown"; refusal?: HttpError };

export interface RouterSettings {
  services: Services;
  /** More paths that act as the agent route. They may have `:name` and `*`. */
  paths?: string[];
  /** The headers whose values may be kept and printed, though they could hold a credential. */
  showHeaders?: string[];
  /** In layers, of which the first is asked first. It is asked at every request, because folders reload. */
  stubs(): Stub[][];
}

export const isControl = (path: string): boolean => path === CONTROL_PATH || path.startsWith(`${CONTROL_PATH}/`);

/** Says what a request is. The server, the middleware, the browser's `fetch` and Playwright's redirect all ask it. */
export class Router {
  readonly #settings: RouterSettings;
  readonly #agentPaths: PathMatcher[];
  readonly #copilotKit: CallFinder;
  readonly #forStubs: StubServices;

  /** `agents` gives the ids of the agents that CopilotKit's runtime has. */
  constructor(settings: RouterSettings, agents: () => string[], memory: Pick<StubServices, "threads" | "sequences">) {
    this.#forStubs = { ...memory, showHeaders: settings.showHeaders, timeLimit: settings.services.timeLimit };
    this.#copilotKit = new CallFinder(settings.paths ?? [], agents);
    this.#settings = settings;
    this.#agentPaths = (settings.paths ?? []).map(compilePath);
  }

  /**
   * `mounted` is the route that the server has matched already. Throws an HttpError for a body that looks like a run's
   * but is not JSON, and for a stub with no reply that holds.
   */
  find(request: MockRequest, mounted?: RunOrder): Destination {
    if (isControl(request.path)) return { kind: "control" };
    const stubs = this.stubsFor(request);
    const answer = stubs.length > 0 && answerStubs(stubs, request, this.#forStubs);
    if (answer) return { kind: "stub", answer };
    const call = this.#copilotKit.find(request);
    if (call) return { kind: "copilotkit", call };
    const run = mounted ?? this.#runFor(request);
    if (run) return { kind: "run", ...run };
    if (!stubs[0]) return { kind: "unknown", refusal: this.#copilotKit.refusalFor(request) };
    const { name, source } = stubs[0].stub;
    throw new HttpError(
      404,
      "no_stub_reply",
      `No "if" of the stub ${show(name)} in ${source} holds. Add a last reply with no "if".`,
    );
  }

  /** Whether to take a request away from an app that has routes of its own, where `messages` alone proves nothing. */
  claims({ method, path, body = "" }: Address): boolean {
    if (isControl(path)) return false;
    const input = parseOrText(body);
    const isRunInput =
      isRecord(input) &&
      Array.isArray(input.messages) &&
      ["threadId", "runId", "thread_id", "run_id"].some((id) => id in input);
    return (
      this.stubsFor({ method, path }).length > 0 ||
      this.#copilotKit.claims({ method, path, body }) ||
      !!this.#runFor({ method, path, body: isRunInput ? body : undefined })
    );
  }

  stubsFor({ method, path }: Address): StubMatch[] {
    return matchingStubs(this.#settings.stubs(), method, path);
  }

  #runFor({ method, path, body }: Address): RunOrder | undefined {
    if (method !== "POST") return undefined;
    const own = matchRoute(path);
    if (own) return own;
    const params = this.#agentPaths.map((match) => match(path)).find(Boolean);
    if (params) return { route: agentRoute, params };
    // This lets a UI keep the path that it has.
    const parsed = body?.includes("messages") ? parseBody(body) : undefined;
    return isRecord(parsed) && "messages" in parsed ? { route: agentRoute, params: {}, body: parsed } : undefined;
  }
}
