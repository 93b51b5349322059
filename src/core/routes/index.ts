import { percentDecoded } from "../text/encoding.js";
import { show } from "../text/messages.js";
import { agentRoute } from "./agent.js";
import { answerRoute, followUpRoute } from "./answer.js";
import { HttpError, wrongMethod } from "./http.js";
import type { Route, RouteName } from "./turn.js";

export const ROUTES: readonly Route[] = [answerRoute, followUpRoute, agentRoute];

export function routeAt(path: string): Route | undefined {
  return ROUTES.find((route) => route.pattern.test(path));
}

export function paramsOf(route: Route, path: string): Record<string, string> {
  const segments = Object.entries(route.pattern.exec(path)?.groups ?? {}).filter(([, segment]) => segment);
  return Object.fromEntries(segments.map(([name, segment]) => [name, percentDecoded(segment)]));
}

/** Why a request that is not for any route is refused. */
export function noSuchRoute(method: string, path: string): HttpError {
  if (routeAt(path)) return wrongMethod(method, path, ["POST"]);
  const routes = ROUTES.map((route) => `POST ${route.path}`).join(", ");
  const message = `Nothing answers ${method} ${show(path)}. The routes are ${routes}, and any POST whose body has "messages".`;
  return new HttpError(404, "not_found", message);
}

/** The URL of another of the answer routes, beside one of them. */
export function siblingUrl(url: URL, route: RouteName): URL {
  const other = new URL(url);
  other.pathname = url.pathname.replace(/[^/]+\/?$/, route);
  return other;
}
