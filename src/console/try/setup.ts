import type { Question } from "../../core/routes/chat-client.js";
import { ROUTE_NAMES, type RouteName } from "../../core/routes/turn.js";

/** The fields of the form. A link can hold them. */
export interface Setup {
  route: RouteName;
  prompt: string;
  faults: string;
}

export function setupOf(params: URLSearchParams): Setup {
  const route = ROUTE_NAMES.find((name) => name === params.get("route")) ?? "agent";
  return { route, prompt: params.get("prompt") ?? "", faults: params.get("faults") ?? "" };
}

/** Puts `link` in the address bar, marked so that coming Back to it does not fill in the form again. */
export function markLinkAsUsed(link: string): void {
  history.replaceState("used", "", link);
}

export function isLinkUsed(): boolean {
  return history.state === "used";
}

/** In a POSIX shell, nothing is special between single quotes but the quote itself. */
export function quoted(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

export function curlOf({ path, body }: Question): string {
  const url = quoted(location.origin + path);
  return `curl -N ${url} -H 'Content-Type: application/json' -d ${quoted(JSON.stringify(body))}`;
}
