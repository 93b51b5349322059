import type { Command } from "../command-line/command.js";
import {
  AUDIT,
  CHECK,
  CONTRACT,
  DIFF,
  FOLDERS,
  LIST,
  LOG,
  RECORD,
  RUN,
  RUNS,
  SERVER,
  UPSTREAM,
} from "../command-line/flags.js";

export const SERVE: Command = {
  name: "serve",
  operands: "",
  description: "Serve the mock. This is the default command.",
  flags: { ...SERVER, ...UPSTREAM, ...FOLDERS, ...RUNS },
  run: async (cli) => (await import("./serve.js")).serve(cli),
};

export const COMMANDS: readonly Command[] = [
  SERVE,
  {
    name: "init",
    operands: "[DIR]",
    description: "Write starter scenarios into DIR, or ./responses. Never overwrites.",
    flags: {},
    run: async (cli) => (await import("./init.js")).init(cli),
  },
  {
    name: "list",
    operands: "",
    description: "List the scenarios, keywords and triggers.",
    flags: LIST,
    run: async (cli) => (await import("./list.js")).list(cli),
  },
  {
    name: "run",
    operands: "[PROMPT…]",
    description: "Play a turn in the terminal. With no prompt, show a menu.",
    flags: RUN,
    run: async (cli) => (await import("./run.js")).run(cli),
  },
  {
    name: "audit",
    operands: "URL",
    description: "Open a running chat UI in a browser, answer it with each failure, and report what it gets wrong.",
    flags: AUDIT,
    moreHelp: async () => (await import("./audit.js")).checksHelp(),
    run: async (cli) => (await import("./audit.js")).audit(cli),
  },
  {
    name: "check",
    operands: "PATH… | URL",
    description: "Check scenario files, recordings, standard input (-) or a live backend against the protocol.",
    flags: CHECK,
    run: async (cli) => (await import("./check.js")).check(cli),
  },
  {
    name: "contract",
    operands: "",
    description: "Write what a backend must do for your scenarios: a README and an OpenAPI document.",
    flags: CONTRACT,
    run: async (cli) => (await import("./contract.js")).contract(cli),
  },
  {
    name: "record",
    operands: "",
    description: "Stand between the UI and a real backend, and save each turn as a recording.",
    flags: RECORD,
    run: async (cli) => (await import("./record.js")).record(cli),
  },
  {
    name: "diff",
    operands: "A B",
    description: "Show what a frontend built on A would meet on B: two recordings, or scenarios and a live URL.",
    flags: DIFF,
    run: async (cli) => (await import("./diff.js")).diff(cli),
  },
  {
    name: "mcp",
    operands: "",
    description: "Serve the fixture library to an MCP client, over stdio.",
    flags: { ...FOLDERS, ...LOG },
    run: async (cli) => (await import("./mcp.js")).mcp(cli),
  },
];
