import type { Tool } from "@ag-ui/core";
import { isRecord } from "../../core/data/json.js";
import type { Journal } from "../../core/engine/journal.js";

const MOST_TOOLS = 200;

/** The well-formed tools in a request's body. */
export function toolsIn(body: Record<string, unknown> | null | undefined): Tool[] {
  const declared = Array.isArray(body?.tools) ? body.tools.filter(isRecord) : [];
  return declared.flatMap(({ name, description, parameters }) =>
    typeof name === "string" && name
      ? { name, description: typeof description === "string" ? description : "", parameters }
      : [],
  );
}

/** Gives a function that lists the tools that the journal's runs have declared. Each run's body is parsed once. */
export function watchDeclaredTools(journal: Journal): () => Tool[] {
  let seen = new Set<string>();
  const tools = new Map<string, { tool: Tool; runId: string }>();
  return () => {
    const ids = new Set(journal.summaries().map(({ id }) => id));
    for (const [name, { runId }] of tools) if (!ids.has(runId)) tools.delete(name);
    for (const runId of ids) {
      if (seen.has(runId)) continue;
      for (const tool of toolsIn(journal.find(runId)?.request)) {
        if (tools.size < MOST_TOOLS || tools.has(tool.name)) tools.set(tool.name, { tool, runId });
      }
    }
    seen = ids;
    return [...tools.values()].map(({ tool }) => tool);
  };
}
