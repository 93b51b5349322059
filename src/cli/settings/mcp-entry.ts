import { homedir } from "node:os";
import { resolve, sep } from "node:path";
import * as z from "zod";
import type { Setting } from "../../core/credentials/find.js";
import { hideInText } from "../../core/credentials/hiding.js";
import { looksRandom } from "../../core/credentials/rules.js";
import { Duration, milliseconds } from "../../core/text/duration.js";
import { reasonOf } from "../../core/text/messages.js";
import type { ServerSettings } from "../../features/mcp/client/transport.js";
import { addressOf, fitsHeader } from "../../node/address.js";
import { readEnvFile } from "../../node/files.js";

export const EXAMPLE = '{"mcpServers": {"shop": {"url": "http://localhost:8000/mcp"}}}';

/** The schema of one server. It allows unknown fields, because every editor adds some of its own. */
export function entrySchema() {
  const Text = z.union([z.string(), z.number(), z.boolean()], "a string").transform(String);
  const TYPE = "stdio or http (Streamable HTTP; the older sse is not supported)";
  const place = {
    type: z
      .string(TYPE)
      .regex(/^(stdio|(streamable[-_]?)?http)$/i, TYPE)
      .optional(),
    url: z.string().optional(),
    headers: z.record(z.string(), Text).optional(),
    command: z.string().optional(),
    args: z.array(Text).optional(),
    env: z.record(z.string(), Text.nullable()).optional(),
    envFile: z.string().optional(),
    cwd: z.string().optional(),
  };
  const RETRIES = "a whole number from 0 to 10";
  return z.object({
    ...place,
    connection: z.object(place).optional(),
    timeout: Duration.refine((duration) => milliseconds(duration) !== 0, "longer than 0").optional(),
    retries: z.int(RETRIES).min(0, RETRIES).max(10, RETRIES).optional(),
    enabled: z.boolean().optional(),
    disabled: z.boolean().optional(),
  });
}

/** An entry's surroundings. */
export interface EntryContext {
  /** What `${workspaceFolder}` and relative paths mean. */
  root: string;
  variable(name: string): string | undefined;
  refuse(field: string | undefined, problem: string): never;
}

/** Pairs each argument with the flag that it belongs to, so that the one after `--token` counts as a secret. */
export function namedArguments(args: string[]): Setting[] {
  return args.flatMap((arg, index): Setting[] => {
    const [, name, value] = /^([\w-]+)[=:] *(.*)$/s.exec(arg) ?? [];
    if (arg.includes("://") && !name?.startsWith("-") && URL.canParse(arg)) return [["url", arg]];
    if (name && value) return [[name, value]];
    const flag = args[index - 1];
    if (arg.startsWith("-")) return [];
    if (flag?.startsWith("--")) return [[flag, arg]];
    return looksRandom(arg) || hideInText(arg) !== arg ? [["secret", arg]] : [];
  });
}

/** Where one server of an MCP file is, with its variables filled in. */
export function readPlace(
  entry: z.output<ReturnType<typeof entrySchema>>,
  context: EntryContext,
): Pick<ServerSettings, "place" | "private"> {
  const { url, headers = {}, command, args = [], env = {}, envFile, cwd = "." } = { ...entry, ...entry.connection };
  const { root } = context;
  const builtIn = new Map(Object.entries({ workspaceFolder: root, userHome: homedir(), pathSeparator: sep, "/": sep }));
  const used: Setting[] = [];
  const fill = (field: string, text: string): string =>
    text.replace(/\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}/g, (_, name: string, otherwise?: string) => {
      if (name.includes(":"))
        context.refuse(field, `uses \${${name}}, which only an editor can fill. Use \${env:NAME}.`);
      const value = builtIn.get(name) ?? context.variable(name) ?? otherwise;
      if (value === undefined)
        context.refuse(field, `uses the variable ${name}, which is not set. Set it, or use --env.`);
      if (!builtIn.has(name)) used.push([name, value]);
      return value;
    });
  const fillAll = (field: string, values: Record<string, string | null>): Setting[] =>
    Object.entries(values).flatMap(([name, text]): Setting[] => (text === null ? [] : [[name, fill(field, text)]]));

  if (url && command) context.refuse(undefined, 'has both "url" and "command". Keep one.');
  if (url) {
    const filled = fill("url", url).trim();
    const address = addressOf(filled) ?? context.refuse("url", "must be an http or https URL.");
    const sent = [...Object.entries(address.headers), ...fillAll("headers", headers)];
    const [bad] = sent.find(([name, value]) => !fitsHeader(name, value)) ?? [];
    if (bad !== undefined)
      context.refuse("headers", "has a name or a value with a character that HTTP does not allow.");
    const lowered = Object.fromEntries(sent.map(([name, value]) => [name.toLowerCase(), value]));
    return { place: { ...address, headers: lowered }, private: [["url", filled], ...sent, ...used] };
  }
  if (!command) context.refuse(undefined, `needs a "url" or a "command". A good file: ${EXAMPLE}`);

  const envPath = envFile && resolve(root, fill("envFile", envFile));
  let saved: NodeJS.Dict<string> = {};
  try {
    if (envPath) saved = readEnvFile(envPath);
  } catch (error) {
    context.refuse("envFile", `cannot be read: ${reasonOf(error)}`);
  }
  const variables = [
    ...Object.entries(saved).map(([name, value = ""]): Setting => [name, value]),
    ...fillAll("env", env),
  ];
  const place = {
    command: fill("command", command),
    args: args.map((arg) => fill("args", arg)),
    env: Object.fromEntries(variables),
    cwd: resolve(root, fill("cwd", cwd)),
  };
  return { place, private: [...variables, ...namedArguments(place.args), ...used] };
}
