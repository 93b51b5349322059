import { basename, dirname, resolve } from "node:path";
import { HIDDEN } from "../../core/credentials/hidden.js";
import { readJson } from "../../core/data/documents.js";
import { isRecord } from "../../core/data/json.js";
import { fieldError, formatProblem, isError, type Path, type Problem } from "../../core/data/problem.js";
import { describeIssue, showPath } from "../../core/data/validation.js";
import { milliseconds } from "../../core/text/duration.js";
import { cleanText } from "../../core/text/encoding.js";
import { reasonOf, show } from "../../core/text/messages.js";
import type { ServerSettings } from "../../features/mcp/client/transport.js";
import { readText } from "../../node/files.js";
import { createLog } from "../../node/log.js";
import { UsageError } from "../command-line/command.js";
import { type EntryContext, EXAMPLE, entrySchema, readPlace } from "./mcp-entry.js";

/** The fields whose value an error may quote. */
const PUBLIC = new Set<unknown>(["type", "timeout", "retries", "enabled", "disabled"]);

/** The enabled servers of an editor's MCP file. Throws a UsageError, which never quotes a secret. */
export function readMcpConfig(file: string, variable: EntryContext["variable"]): ServerSettings[] {
  let text: string;
  try {
    text = cleanText(readText(file));
  } catch (error) {
    throw new UsageError(`The --mcp-config file ${show(file)} cannot be read: ${reasonOf(error)}`);
  }
  const { value, problems, locate } = readJson(file, text, true);
  const failure = (message: string, { line, column }: Problem): UsageError =>
    new UsageError(`--mcp-config ${file}:${line}:${column}  ${message}`);
  const at = (path: Path, message: string): UsageError => failure(message, locate(fieldError(path, message)));
  if (problems[0] && isError(problems[0])) throw failure(problems[0].message, problems[0]);
  for (const problem of problems) createLog("warn")("warn", formatProblem(problem));

  const keys = ["mcpServers", "servers"].filter((key) => isRecord(value) && key in value);
  if (!isRecord(value) || keys.length === 0) throw at([], `it needs "mcpServers" or "servers", as in ${EXAMPLE}`);
  // An editor keeps the file in a folder of its own, such as .vscode, inside the project.
  const folder = dirname(resolve(file));
  const root = basename(folder).startsWith(".") ? dirname(folder) : folder;
  const schema = entrySchema();
  const servers: ServerSettings[] = [];
  for (const key of keys) {
    const group = value[key];
    if (typeof group !== "object" || group === null) throw at([key], `${key} must be an object, as in ${EXAMPLE}`);
    for (const [id, written] of Array.isArray(group) ? group.entries() : Object.entries(group)) {
      if (isRecord(written) && (written.enabled === false || written.disabled === true)) continue;
      const path = [key, id];
      const parsed = schema.safeParse(written, { reportInput: true, jitless: true });
      const [issue] = parsed.error?.issues ?? [];
      if (issue?.input && !PUBLIC.has(issue.path.at(-1))) Object.assign(issue, { input: HIDDEN });
      if (!parsed.success) throw at([...path, ...(issue?.path ?? [])], issue ? describeIssue(issue, path) : "");
      const refuse: EntryContext["refuse"] = (field, problem) => {
        const place = field ? [...path, field] : path;
        throw at(place, `${showPath(place)} ${problem}`);
      };
      const name: unknown = typeof id === "string" ? id : (written.name ?? written.id);
      if (typeof name !== "string" || servers.some((server) => server.name === name))
        return refuse(undefined, 'needs a "name" that no other server has.');
      const { timeout, retries } = parsed.data;
      const place = readPlace(parsed.data, { root, variable, refuse });
      servers.push({ name, ...place, timeout: timeout === undefined ? undefined : milliseconds(timeout), retries });
    }
  }
  return servers;
}
