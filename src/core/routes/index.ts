import { isRecord, parseOrText } from "../data/json.js";
import { show } from "../text/messages.js";
import { agentRoute } from "./agent.js";
import { answerRoute, followUpRoute } from "./answer.js";
import { HttpError, type MockRequest, wrongMethod } from "./http.js";
import { compilePath } from "./path-pattern.js";
import type { Route, RouteName } from "./turn.js";

export const ROUTES: readonly Route[] = [answerRoute, followUpRoute, agentRoute];

const MATCHERS = ROUTES.flatMap((route) => route.paths.map((path) => ({ route, match: compilePath(path) })));

/** The route that has a path, with the values of the path's `:name` parts. */
export function matchRoute(path: string): { route: Route; params: Record<string, string> } | undefined {
  for (const { route, match } of MATCHERS) {
    const params = match(path);
    if (params) return { route, params };
  }
  return undefined;
}

export const routeAt = (path: string): Route | undefined => matchRoute(path)?.route;

export function routeNamed(name: RouteName): Route {
  return ROUTES.find((route) => route.name === name) ?? agentRoute;
}

/** The line to change, for a request that a known client sends when it is set up nearly right. */
function adviceFor({ method, headers, body }: Partial<MockRequest>): string | undefined {
  const input = parseOrText(body ?? "");
  if (method === "GET" && String(headers?.accept).includes("text/event-stream"))
    return "A run is a POST, which EventSource cannot send. Use new HttpAgent({ url }) from @ag-ui/client.";
  if (!isRecord(input)) return undefined;
  if ("operationName" in input)
    return 'This is GraphQL, as older CopilotKit versions send it. Update CopilotKit, and keep <CopilotKit runtimeUrl="…/api/copilotkit">.';
  if ("q" in input)
    return `A body with "q" is for the answer routes. Change only the host of its URL: POST ${answerRoute.paths[0]}.`;
  const [wrapper] = Object.entries(input).find(([, value]) => isRecord(value) && "messages" in value) ?? [];
  return (
    wrapper && `"messages" is inside ${show(wrapper)}. Send it at the top of the body, as new HttpAgent({ url }) does.`
  );
}

/** Why a request that is not for any route is refused. */
export function noSuchRoute(request: Pick<MockRequest, "method" | "path"> & Partial<MockRequest>): HttpError {
  const { method, path } = request;
  const advice = adviceFor(request);
  if (routeAt(path)) return wrongMethod(method, path, ["POST"], advice);
  const routes = ROUTES.map((route) => `POST ${route.paths[0]}`).join(", ");
  const usual = `The routes are ${routes}, and any POST whose body has "messages". For any other, add a stub.`;
  return new HttpError(404, "not_found", `Nothing answers ${method} ${show(path)}. ${advice ?? usual}`);
}

/** The URL of another of the answer routes, beside one of them. */
export function siblingUrl(url: URL, route: RouteName): URL {
  const other = new URL(url);
  other.pathname = url.pathname.replace(/[^/]+\/?$/, route);
  return other;
}
