import { HttpAgent } from "@ag-ui/client";
import { vi } from "vitest";

/** One run through a real AG-UI client: what it saw, what it warned of, and why it rejected, if it did. */
export async function runClient(agent, parameters = {}) {
  const outcome = { events: [], warnings: [], error: undefined };
  const spies = ["warn", "error"].map((level) =>
    vi.spyOn(console, level).mockImplementation((...parts) => outcome.warnings.push(parts.join(" "))),
  );
  try {
    await agent.runAgent(parameters, { onEvent: ({ event }) => void outcome.events.push(event) });
  } catch (error) {
    outcome.error = error;
  } finally {
    for (const spy of spies) spy.mockRestore();
  }
  return outcome;
}

/** A client whose user has just typed `prompt`. */
export function clientFor(url, prompt, { Agent = HttpAgent, ...options } = {}) {
  return new Agent({ url, initialMessages: [{ id: "question", role: "user", content: prompt }], ...options });
}

/** Plays a turn to its end as a frontend would, giving `reply` to every tool call and interrupt. Returns its runs. */
export async function converse(agent, reply = { approved: true }) {
  const runs = [];
  for (let parameters = {}; parameters; ) {
    const run = await runClient(agent, parameters);
    runs.push(run);
    const last = run.events.at(-1);
    const answered = new Set(agent.messages.map(({ toolCallId }) => toolCallId));
    const open = agent.messages.flatMap(({ toolCalls = [] }) => toolCalls).filter(({ id }) => !answered.has(id));
    parameters = undefined;
    if (run.error || last?.type !== "RUN_FINISHED") break;
    if (last.outcome?.type === "interrupt") {
      const resume = last.outcome.interrupts.map(({ id }) => ({ interruptId: id, status: "resolved", payload: reply }));
      parameters = { resume };
    } else if (open.length > 0) {
      const content = JSON.stringify(reply);
      for (const { id } of open) agent.addMessage({ id: `result-${id}`, role: "tool", toolCallId: id, content });
      parameters = {};
    }
  }
  return runs;
}
