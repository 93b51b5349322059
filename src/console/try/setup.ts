import type { Question } from "../../core/routes/conversation.js";
import { ROUTE_NAMES, type RouteName } from "../../core/routes/turn.js";

/** The form, which a link can reopen. */
export interface Setup {
  route: RouteName;
  prompt: string;
  faults: string;
}

export function setupOf(params: URLSearchParams): Setup {
  const route = ROUTE_NAMES.find((name) => name === params.get("route")) ?? "agent";
  return { route, prompt: params.get("prompt") ?? "", faults: params.get("faults") ?? "" };
}

export function withFaults({ path, body }: Question, faults: string): Question {
  return { path: faults.trim() ? `${path}?${new URLSearchParams({ faults: faults.trim() })}` : path, body };
}

/** In a POSIX shell, nothing is special between single quotes but the quote itself. */
function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function curlOf({ path, body }: Question): string {
  const url = quoted(location.origin + path);
  return `curl -N ${url} -H 'Content-Type: application/json' -d ${quoted(JSON.stringify(body))}`;
}
