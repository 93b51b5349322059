import type { Flag } from "./command.js";
import { FOLDERS, RUNS, SERVER } from "./flags.js";

const LIVE: Record<string, Flag> = {
  header: { value: '"NAME: VALUE"', repeatable: true, description: "A header for the backend, such as a credential." },
  body: { value: "JSON", description: "Fields to add to each request, such as tools or forwardedProps." },
  reply: { value: "JSON", description: "Answer tool calls and interrupts with this. Default: stop at the first." },
  timeout: { value: "DURATION", description: "Give up on a backend that is silent this long. Default: 60s." },
  json: { description: "Print the result as JSON." },
};

export const CHECK: Record<string, Flag> = {
  prompt: { value: "TEXT", repeatable: true, description: "What to ask a live backend. Default: Hello." },
  ...LIVE,
};

export const DIFF: Record<string, Flag> = LIVE;

export const RECORD: Record<string, Flag> = {
  upstream: { value: "URL", description: "The real backend: its origin, or its agent endpoint. Required." },
  out: { value: "DIR", description: "Where recordings go. Default: ./responses." },
  ...SERVER,
  ...FOLDERS,
  ...RUNS,
};
