import { isRecord, show } from "../data/validation.js";
import type { MockRequest } from "../request.js";
import type { NewId } from "../text/ids.js";
import { agentRoute } from "./agent.js";
import { answerRoute, followUpRoute } from "./answer.js";
import { parseBody } from "./body.js";
import { HttpError } from "./http.js";
import type { Route, Turn } from "./turn.js";

export const ROUTES: readonly Route[] = [answerRoute, followUpRoute, agentRoute];

export function routeAt(path: string): Route | undefined {
  return ROUTES.find((route) => route.pattern.test(path));
}

function paramsOf(route: Route, path: string): Record<string, string> {
  const segments = Object.entries(route.pattern.exec(path)?.groups ?? {}).filter(([, segment]) => segment);
  return Object.fromEntries(segments.map(([name, segment]) => [name, percentDecoded(segment)]));
}

/** Text that is not well encoded stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

/** Why a request that is not for any route is refused. */
export function noSuchRoute(method: string, path: string): HttpError {
  if (routeAt(path)) return wrongMethod(method, path, ["POST"]);
  const routes = ROUTES.map((route) => `POST ${route.path}`).join(", ");
  const message = `Nothing answers ${method} ${show(path)}. The routes are ${routes}, and any POST whose body has "messages".`;
  return new HttpError(404, "not_found", message);
}

export function wrongMethod(method: string, path: string, allowed: string[]): HttpError {
  const message = `${show(path)} does not take the method ${method}. Use ${allowed.join(" or ")}.`;
  return new HttpError(405, "method_not_allowed", message, { Allow: allowed.join(", ") });
}

/** Turns a POST into a turn, or throws a HttpError. */
export function readTurn({ path, body: text, route = routeAt(path) }: MockRequest, newId: NewId): Turn {
  if (route) return route.read(parseBody(text), paramsOf(route, path), newId);
  // A UI may keep the path that it has.
  const body = text.includes("messages") ? parseBody(text) : undefined;
  if (isRecord(body) && "messages" in body) return agentRoute.read(body, {}, newId);
  throw noSuchRoute("POST", path);
}
