import { type MockRequest, parseBody } from "../routes/http.js";
import { routeAt } from "../routes/index.js";
import { compilePath, type PathMatcher } from "../routes/path-pattern.js";
import {
  type CopilotKitCall,
  envelopeOf,
  isUnmistakable,
  noSuchOperation,
  type RestMatch,
  readEnvelope,
  restMatches,
} from "./calls.js";
import { CopilotKitRefusal } from "./replies.js";

type Address = Pick<MockRequest, "method" | "path"> & { body?: string };

/** CopilotKit's docs and starters all end `runtimeUrl` this way. */
const USUAL_PREFIX = /copilotkit\/?$/i;

/** The router's knowledge of which requests are for CopilotKit's runtime. */
export class CallFinder {
  readonly #prefixes: PathMatcher[];
  readonly #agents: () => string[];

  constructor(paths: string[], agents: () => string[]) {
    // With a pattern that ends in `*`, every /info and /threads below it would be taken from the app.
    this.#prefixes = paths.filter((path) => !/\*\/?$/.test(path)).map(compilePath);
    this.#agents = agents;
  }

  /** The call that a request makes, under any prefix. Throws an HttpError for an envelope that makes none. */
  find(request: MockRequest): CopilotKitCall | undefined {
    const { method, path, query, body } = request;
    const match = restMatches(path).find((one) => one.method === method);
    // Another backend's path may look like this, and a run sent there is answered as on any other path.
    if (match?.name === "run" && !this.#isCertain(match)) return undefined;
    const paramsOf = (prefix: string, own: CopilotKitCall["params"]): CopilotKitCall["params"] => ({
      ...this.#prefixes.map((one) => one(prefix)).find(Boolean),
      ...own,
    });
    if (match)
      return { name: match.name, params: paramsOf(match.prefix, match.params), query, body, singleRoute: false };
    // A body that is not JSON gets a 400 here, and not advice to add a stub.
    if (method === "POST" && USUAL_PREFIX.test(path)) CopilotKitRefusal.around(() => parseBody(body));
    const envelope = method === "POST" ? envelopeOf(body) : undefined;
    if (!envelope || (routeAt(path) && !isUnmistakable(envelope))) return undefined;
    const call = CopilotKitRefusal.around(() => readEnvelope(envelope, request));
    return { ...call, params: paramsOf(path, call.params) };
  }

  /** Whether a request is the runtime's beyond doubt, so that it may be taken from an app with routes of its own. */
  claims({ method, path, body }: Address): boolean {
    if (restMatches(path).some((match) => match.method === method && this.#isCertain(match))) return true;
    if (method !== "POST") return false;
    const envelope = envelopeOf(body);
    return USUAL_PREFIX.test(path) || (!!envelope && isUnmistakable(envelope));
  }

  /** The runtime's refusal of a request that nothing answers, if it was meant for the runtime. */
  refusalFor({ method, path }: Address): CopilotKitRefusal | undefined {
    const isMeant = /copilotkit\/./i.test(path) || restMatches(path).some((match) => this.#isCertain(match));
    return isMeant ? noSuchOperation(method, path) : undefined;
  }

  #isCertain({ prefix, params: { agentId } }: RestMatch): boolean {
    if (USUAL_PREFIX.test(prefix) || this.#prefixes.some((match) => match(prefix))) return true;
    return agentId !== undefined && this.#agents().includes(agentId);
  }
}
