import type { Command, Flag } from "./command.js";

const FOLDERS: Record<string, Flag> = {
  responses: { value: "DIR", repeatable: true, description: "A folder of scenarios. Default: ./responses, if there." },
  env: { value: "FILE", description: "Read variables from this file." },
};

const LOG: Record<string, Flag> = {
  "log-level": {
    value: "LEVEL",
    variable: "LOG_LEVEL",
    description: "debug, info, warn, error or silent. Default: info.",
  },
};

const RUNS: Record<string, Flag> = {
  speed: { value: "N", description: "A multiplier, or instant. Default: 1." },
  seed: { value: "N", description: "The same path and body give the same bytes." },
  faults: { value: "LIST", description: 'Faults for every run, such as "slow split".' },
  ...LOG,
};

const SERVER: Record<string, Flag> = {
  port: { value: "N", variable: "PORT", description: "0 picks a free one. Default: 3000." },
  host: { value: "ADDRESS", variable: "HOST", description: "Default: 127.0.0.1 and ::1." },
  "allow-origin": { value: "URL", repeatable: true, description: "Let pages from this origin use the guarded routes." },
  "allow-host": { value: "NAME", repeatable: true, description: "Answer the guarded routes under this host name." },
};

export const SERVE: Command = {
  name: "serve",
  operands: "",
  mostOperands: 0,
  description: "Serve the mock. This is the default command.",
  flags: { ...SERVER, ...FOLDERS, ...RUNS },
  run: async (given) => (await import("./serve.js")).serve(given),
};

export const COMMANDS: readonly Command[] = [
  SERVE,
  {
    name: "init",
    operands: "[DIR]",
    mostOperands: 1,
    description: "Write starter scenarios into DIR, or ./responses. Never overwrites.",
    flags: {},
    run: async (given) => (await import("./init.js")).init(given),
  },
  {
    name: "list",
    operands: "",
    mostOperands: 0,
    description: "List the scenarios, keywords and triggers.",
    flags: FOLDERS,
    run: async (given) => (await import("./list.js")).list(given),
  },
  {
    name: "run",
    operands: "[PROMPT]",
    mostOperands: Number.POSITIVE_INFINITY,
    description: "Play a turn in the terminal. With no prompt, show a menu.",
    flags: {
      all: { description: "Play every scenario's example through all its turns, for CI." },
      json: { description: "Print the events as JSON Lines." },
      route: { value: "NAME", description: "agent, answer or follow-up. Default: agent." },
      ...FOLDERS,
      ...RUNS,
      speed: { value: "N", description: "A multiplier, or instant. Default: 1 in a terminal, otherwise instant." },
    },
    run: async (given) => (await import("./run.js")).run(given),
  },
  {
    name: "mcp",
    operands: "",
    mostOperands: 0,
    description: "Serve the fixture library to an MCP client, over stdio.",
    flags: { ...FOLDERS, ...LOG },
    run: async (given) => (await import("./mcp.js")).mcp(given),
  },
];
