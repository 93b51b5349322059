import type { UpstreamSettings } from "../../features/upstream/upstream.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { serverSettings } from "./mcp.js";

/** Errors here never quote the value, which may hold a credential. */
export function urlOf(text: string, what: string): URL {
  const url = URL.parse(text);
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new UsageError(`${what} must be an http or https URL, such as http://localhost:8000/agent.`);
}

export function upstreamOf(cli: CliArgs): UpstreamSettings | undefined {
  const address = cli.one("upstream")?.value;
  if (address === undefined) return undefined;
  return { url: urlOf(address, "--upstream"), ownServers: serverSettings(cli)?.map(({ name = "default" }) => name) };
}
