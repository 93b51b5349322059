/** Every protocol rule, with what it demands. Findings name their rule, so that users can look it up. */
export const RULES = {
  "event-shape": "An event has the fields that its type requires, with the right types.",
  "first-event": "A stream begins with RUN_STARTED, or is a lone RUN_ERROR.",
  "run-overlap": "A run ends before the next one starts.",
  "after-end": "Only a new run follows RUN_FINISHED or RUN_ERROR.",
  "already-open": "A message, tool call, step or subagent is started once.",
  "not-open": "Content and endings belong to something that has started.",
  "left-open": "Everything that has started is ended before RUN_FINISHED.",
  chunk: "A first chunk names its item, and later chunks agree with it.",
  owner: "An event carries the subagentRunId of the item that it continues.",
  patch: "A JSON Patch applies to the state or activity that it changes.",
} as const;

export type Rule = keyof typeof RULES;

/** Takes a message that says what is wrong and how to fix it. */
export type Report = (rule: Rule, message: string) => void;
