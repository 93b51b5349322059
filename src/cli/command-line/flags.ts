import { ROUTE_NAMES } from "../../core/routes/turn.js";
import type { Flag } from "./command.js";

const ENV: Record<string, Flag> = {
  env: { value: "FILE", description: "Read variables from this file." },
};

export const FOLDERS: Record<string, Flag> = {
  responses: { value: "DIR", repeatable: true, description: "A folder of scenarios. Default: ./responses, if there." },
  ...ENV,
};

export const LOG: Record<string, Flag> = {
  "log-level": {
    value: "LEVEL",
    variable: "LOG_LEVEL",
    description: "debug, info, warn, error or silent. Default: info.",
  },
};

const MCP: Record<string, Flag> = {
  "mcp-config": { value: "FILE", description: "Outside MCP servers, in the JSON form that editors use." },
};

export const RUNS: Record<string, Flag> = {
  speed: { value: "N", description: "A multiplier, or instant. Default: 1." },
  seed: { value: "N", description: "The same path and body give the same bytes." },
  strict: { description: "A prompt that nothing matches gets a 404, not the default scenario." },
  "strict-requests": { description: "A request that a real backend would refuse gets a 400." },
  faults: { value: "LIST", description: 'Faults for every run, such as "slow split".' },
  ...MCP,
  ...LOG,
};

export const SERVER: Record<string, Flag> = {
  port: { value: "N", variable: "PORT", description: "0 picks a free one. Default: 3000." },
  host: { value: "ADDRESS", variable: "HOST", description: "Default: 127.0.0.1 and ::1." },
  agent: { value: "NAME", repeatable: true, description: "One more agent for a CopilotKit app to find." },
  "show-header": {
    value: "NAME",
    repeatable: true,
    description: "Keep this header's or field's value in the journal.",
  },
  "allow-origin": {
    value: "URL",
    repeatable: true,
    description: "Trust pages from this origin: recordings, threads and controls.",
  },
  "allow-host": { value: "NAME", repeatable: true, description: "Answer the guarded routes under this host name." },
  "allow-saving": { description: "Let the console save a new answer from another machine too." },
};

export const UPSTREAM: Record<string, Flag> = {
  upstream: { value: "URL", description: "A real backend, which gets whatever your own files do not answer." },
};

export const LIST: Record<string, Flag> = {
  mcp: { description: "List the outside MCP servers' tools, resources and prompts instead." },
  ...MCP,
  ...FOLDERS,
};

export const RUN: Record<string, Flag> = {
  all: { description: "Play every scenario's example through all its turns, for CI." },
  "allow-mcp-failures": { description: "With --all, pass an MCP call that failed or was simulated." },
  json: { description: "Print the events as JSON Lines." },
  route: { value: "NAME", description: `One of ${ROUTE_NAMES.join(", ")}. Default: agent.` },
  ...FOLDERS,
  ...RUNS,
  speed: { value: "N", description: "A multiplier, or instant. Default: 1 in a terminal, otherwise instant." },
};

const LIVE: Record<string, Flag> = {
  header: { value: '"NAME: VALUE"', repeatable: true, description: "A header for the backend, such as a credential." },
  body: { value: "JSON", description: "Fields to add to each request, such as tools or forwardedProps." },
  reply: { value: "JSON", description: "Answer tool calls and interrupts with this. Default: stop at the first." },
  timeout: { value: "DURATION", description: "Give up on a backend that sends no event this long. Default: 60s." },
  json: { description: "Print the result as JSON." },
  junit: { value: "FILE", description: "Also write the result to this file as JUnit XML." },
};

export const CHECK: Record<string, Flag> = {
  prompt: { value: "TEXT", repeatable: true, description: "What to ask a live backend. Default: Hello." },
  ...LIVE,
};

export const DIFF: Record<string, Flag> = { ...LIVE, ...MCP, ...ENV };

export const CONTRACT: Record<string, Flag> = {
  out: { value: "DIR", description: "Where README.md and openapi.json go. Default: ./contract." },
  ...FOLDERS,
};

export const RECORD: Record<string, Flag> = {
  upstream: { value: "URL", description: "The real backend: its origin, or its agent endpoint. Required." },
  out: { value: "DIR", description: "Where recordings go. Default: ./responses." },
  ...SERVER,
  ...FOLDERS,
  ...RUNS,
};

export const AUDIT: Record<string, Flag> = {
  input: { value: "SELECTOR", description: "The composer, where the guess is wrong." },
  send: { value: "SELECTOR", description: "The Send button." },
  stop: { value: "SELECTOR", description: "The Stop button." },
  open: { value: "SELECTOR", description: "The button that opens the chat." },
  "new-chat": { value: "SELECTOR", description: "The New chat button." },
  "follow-up": { value: "SELECTOR", description: "An answer widget's follow-up box." },
  timeout: { value: "SECONDS", description: "How long the page may take to load. Default: 120." },
  "allow-writes": { description: "Let through what a guessed click or a made-up tool call sends." },
  "storage-state": { value: "FILE", description: "A login, as Playwright saves it." },
  setup: { value: "FILE", description: "A module whose default export gets each fresh Playwright page." },
  port: { value: "N", description: "For an app whose server calls the backend: the mock listens here." },
  responses: { value: "DIR", repeatable: true, description: "Stubs that the app needs in order to start." },
  only: {
    value: "IDS",
    description: "Run only these checks, separated by commas. The id states is the sheet of screenshots.",
  },
  out: { value: "DIR", description: "Where the report's files go. Default: ./audit-report." },
  json: { description: "Print the report as JSON." },
  junit: { value: "FILE", description: "Also write JUnit XML." },
  baseline: { value: "FILE", description: "An earlier report.json. Only new failures count." },
  headed: { description: "Show the browser." },
};
