import { existsSync } from "node:fs";
import { parseOrText } from "../../core/data/json.js";
import type { ServerSettings } from "../../features/mcp/client/transport.js";
import { addressOf } from "../../node/address.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { readMcpConfig } from "./mcp-config.js";
import { namedArguments } from "./mcp-entry.js";

/** Splits at spaces outside quotes. A backslash is an ordinary character, as in a Windows path. */
function split(text: string, variable: string): string[] {
  const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
  if (text.replace(word, "").trim()) throw new UsageError(`${variable} has a quote that is not closed. Close it.`);
  return (text.match(word) ?? []).map((found) => found.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}

function argumentsOf(text: string): string[] {
  if (!text.startsWith("[")) return split(text, "MCP_SERVER_ARGS");
  const list = parseOrText(text);
  if (Array.isArray(list) && list.every((item) => typeof item === "string")) return list;
  throw new UsageError('MCP_SERVER_ARGS begins with "[", so it must be a JSON list of strings: ["server.js", "-v"].');
}

/** The outside MCP servers, or undefined if there are none. Throws a UsageError, which never quotes a secret. */
export function serverSettings(cli: CliArgs): ServerSettings[] | undefined {
  const file = cli.one("mcp-config")?.value;
  if (file !== undefined) {
    const servers = readMcpConfig(file, cli.variable);
    return servers.length > 0 ? servers : undefined;
  }
  const [url, line, written] = ["URL", "COMMAND", "ARGS"].map((name) => cli.variable(`MCP_SERVER_${name}`)?.trim());
  if (url && line) {
    throw new UsageError("Both MCP_SERVER_URL and MCP_SERVER_COMMAND are set. Keep one, or use --mcp-config.");
  }
  if (url) {
    const place = addressOf(url);
    if (!place) throw new UsageError("MCP_SERVER_URL must be an http or https URL, such as http://localhost:8000/mcp.");
    return [{ place, private: [["url", url], ...Object.entries(place.headers)] }];
  }
  if (!line && written) throw new UsageError("MCP_SERVER_ARGS is set, but MCP_SERVER_COMMAND is not. Set it too.");
  if (!line) return undefined;
  const [command = line, ...first] = existsSync(line) ? [line] : split(line, "MCP_SERVER_COMMAND");
  const args = [...first, ...argumentsOf(written ?? "")];
  return [{ place: { command, args }, private: namedArguments(args) }];
}
