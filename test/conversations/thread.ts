import { HttpAgent } from "@ag-ui/client";
import { expect } from "vitest";
import { runClient } from "../support/client.js";
import { mockFor, textOf } from "../support/mock.js";

/** A real client's thread, in which every request goes to a mock that has just started. */
export function threadWith(options, { renames = false, headers = {}, tools = [] } = {}) {
  const agent = new HttpAgent({ url: "", headers });
  let count = 0;
  async function run(parameters = {}) {
    const mock = await mockFor(options);
    agent.url = `${mock.url}/agent`;
    if (renames) agent.messages = agent.messages.map((message) => ({ ...message, id: `own-${count++}` }));
    const { events, warnings, error } = await runClient(agent, { tools, ...parameters });
    expect([error, warnings]).toEqual([undefined, []]);
    const [entry] = await mock.runs();
    return { events, text: textOf(events), last: events.at(-1), entry };
  }
  return {
    agent,
    run,
    lastCall: () => agent.messages.flatMap(({ toolCalls = [] }) => toolCalls).at(-1),
    say(content, parameters?) {
      agent.addMessage({ id: `user-${count++}`, role: "user", content });
      return run(parameters);
    },
    result(content) {
      agent.addMessage({ id: `result-${count++}`, role: "tool", toolCallId: this.lastCall().id, content });
      return run();
    },
    resume: ({ last }, payload, status = "resolved") =>
      run({ resume: last.outcome.interrupts.map(({ id }) => ({ interruptId: id, status, payload })) }),
  };
}
