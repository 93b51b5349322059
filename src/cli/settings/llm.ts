import { milliseconds } from "../../core/text/duration.js";
import { show } from "../../core/text/messages.js";
import type { LlmSettings } from "../../features/llm/chat.js";
import { addressOf, fitsHeader } from "../../node/address.js";
import { type CliArgs, UsageError } from "../command-line/command.js";
import { sayIgnored } from "./ignored.js";

type Part = "url" | "key" | "model";

const GENERIC: Record<Part, string> = { url: "LLM_URL", key: "LLM_API_KEY", model: "LLM_MODEL" };

const PROVIDERS: Record<string, Record<"variables" | "defaults", Partial<Record<Part, string>>>> = {
  litellm: {
    variables: { url: "LITELLM_ENDPOINT", key: "LITELLM_API_KEY", model: "LITELLM_MODEL" },
    defaults: { url: "http://localhost:4000" },
  },
  deepseek: {
    variables: { key: "DEEPSEEK_API_KEY", model: "DEEPSEEK_MODEL" },
    defaults: { url: "https://api.deepseek.com", model: "deepseek-flash" },
  },
};

const WANTED: Record<Part, string> = {
  url: "an OpenAI-compatible endpoint, such as http://localhost:8000/v1",
  key: "the endpoint's key, or to any text if it needs none",
  model: "a model that the endpoint has",
};

const LONGEST_SILENCE = 5 * 60_000;

function oneOf(cli: CliArgs, variable: string, choices: string[]): string | undefined {
  const value = cli.variable(variable)?.trim();
  if (!value || choices.includes(value.toLowerCase())) return value?.toLowerCase();
  throw new UsageError(`${variable} must be ${choices.join(" or ")}, but is ${show(value)}.`);
}

/** The model, or undefined unless AGENT_MODE is llm. Throws a UsageError, which never quotes the key or the URL. */
export function llmSettings(cli: CliArgs): LlmSettings | undefined {
  const mode = cli.variable("AGENT_MODE")?.trim().toLowerCase() ?? "emulated";
  // The user's own app may have a variable of this name.
  if (mode !== "llm" && mode !== "emulated")
    sayIgnored(`AGENT_MODE must be one of emulated, llm, but is ${show(mode)}.`);
  if (mode !== "llm") return undefined;
  const provider = PROVIDERS[oneOf(cli, "LLM_PROVIDER", Object.keys(PROVIDERS)) ?? ""];
  const read = (part: Part): { name: string; value: string } => {
    const own = provider?.variables[part] ?? GENERIC[part];
    const name = [own, GENERIC[part]].find((candidate) => cli.variable(candidate)?.trim()) ?? own;
    const value = cli.variable(name)?.trim() || provider?.defaults[part];
    if (value) return { name, value };
    throw new UsageError(`AGENT_MODE is llm, but ${name} is not set. Set it to ${WANTED[part]}.`);
  };
  const [endpoint, key, model] = [read("url"), read("key"), read("model")];

  const address = addressOf(endpoint.value);
  if (!address) throw new UsageError(`${endpoint.name} must be the http or https URL of ${WANTED.url}.`);
  if (address.headers.authorization) {
    throw new UsageError(`${endpoint.name} has a user or password in it. Take it out, and put the key in ${key.name}.`);
  }
  if (!fitsHeader("authorization", key.value)) {
    throw new UsageError(`${key.name} has a line break or another character that HTTP does not allow. Copy it again.`);
  }
  const { url } = address;
  const base = url.pathname.replace(/\/+$/, "") || "/v1";
  url.pathname = base.endsWith("/chat/completions") ? base : `${base}/chat/completions`;

  const written = cli.variable("LLM_TIMEOUT")?.trim() || "60s";
  const timeout = milliseconds(written);
  // Node's fetch gives up by itself after that long.
  if (!(timeout > 0 && timeout <= LONGEST_SILENCE)) {
    throw new UsageError(`LLM_TIMEOUT must be a duration such as 90s, of at most 5m, but is ${show(written)}.`);
  }
  const wantsReasoning = provider === PROVIDERS.deepseek || url.hostname === "api.deepseek.com";
  return { url, key: key.value, keyVariable: key.name, model: model.value, timeout, wantsReasoning };
}
