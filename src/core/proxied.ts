import type { Turn } from "./routes/turn.js";
import { createScenario, type Scenario } from "./scenario/scenario.js";
import { awaited } from "./steps/stage.js";
import { isRecord } from "./validation.js";

/** What an MCP App asks of its server, when a frontend passes that on as a run. */
export function proxiedRequest({ route, body: { forwardedProps } }: Turn): unknown {
  return route.name === "agent" && isRecord(forwardedProps)
    ? (forwardedProps.__proxiedMCPRequest ?? undefined)
    : undefined;
}

/** Answers with nothing but the MCP result, as the result of RUN_FINISHED. */
export const PROXY: Scenario = {
  ...createScenario("mcp-proxy", "built in", { delay: 0, steps: [] }),
  *perform(stage) {
    const { outside, turn } = stage;
    if (!outside) return;
    const { services, origin } = outside;
    const request = proxiedRequest(turn);
    const result = yield* awaited(async () => {
      const servers = await services.mcp?.();
      return (await servers?.proxied(request, outside.signal)) ?? (await services.fixtures()).proxied(request, origin);
    });
    stage.ending = { kind: "done", result };
  },
};
