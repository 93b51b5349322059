import { isRecord } from "../data/json.js";
import type { Responder } from "../responders/responder.js";
import type { ScenarioIndex } from "../scenarios/scenario-index.js";
import { respondInCode } from "../steps/play.js";
import { isReplay } from "./replay.js";

/** The address that an MCP App's request reads, if it reads one. */
export function uriReadBy(request: unknown): string | undefined {
  const uri =
    isRecord(request) && request.method === "resources/read" && isRecord(request.params) && request.params.uri;
  return typeof uri === "string" ? uri : undefined;
}

/** Gives an MCP App its page, if a recording has that. */
export function recordedApp({ entries }: ScenarioIndex, request: unknown): Responder | undefined {
  const uri = uriReadBy(request);
  for (const { scenario } of uri === undefined ? [] : [...entries.values()].reverse()) {
    const resources = isReplay(scenario) ? scenario.recording.header?.resources : undefined;
    const [, result] = Object.entries(resources ?? {}).find(([key]) => key === uri) ?? [];
    if (result === undefined) continue;
    const respond = respondInCode((context) => {
      context.ending = { kind: "done", result };
      return [];
    });
    return { name: scenario.name, isFromBackend: true, respond };
  }
  return undefined;
}
