// Stand-ins for hosted models. Each refuses the requests that its provider's documents say it refuses.
import { onTestFinished } from "vitest";
import { modelResponder } from "../../src/features/llm/responder.js";
import { loadMock } from "../../src/node/load-mock.js";
import { createLog } from "../../src/node/log.js";
import { serveMock } from "../../src/server/app.js";
import { listening } from "../support/listening.js";

export const SIGNED = [
  { type: "thinking", thinking: "Ask the user.", signature: "c2lnbmVk" },
  { type: "redacted_thinking", data: "aGlkZGVu" },
];
export const THOUGHT_SIGNATURE = { google: { thought_signature: "Z2VtaW5p" } };

const assistants = ({ messages }) => messages.filter(({ role }) => role === "assistant");
const callers = (body) => assistants(body).filter(({ tool_calls }) => tool_calls);
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);

/** What every chat endpoint asks of a history. */
function commonRefusal({ messages, tools = [] }) {
  const names = tools.map((tool) => tool.function.name);
  if (names.some((name) => !/^[\w-]{1,64}$/.test(name)) || new Set(names).size < names.length) return "Bad tool name.";
  if (messages.at(-1).role === "assistant") return "The last message must be a user's or a tool's.";
  let open = [];
  for (const { role, content, tool_calls = [], tool_call_id } of [...messages, { role: "user", content: "end" }]) {
    if (role === "tool" && (open.shift() !== tool_call_id || typeof content !== "string")) return "Bad tool message.";
    if (role === "tool") continue;
    if (open.length > 0) return "Each call must be followed by its result.";
    if (!content?.length && tool_calls.length === 0) return "A message must have content.";
    open = tool_calls.map(({ id }) => id);
  }
}

export const REFUSALS = {
  plain: (body) =>
    assistants(body).some((message) => Object.keys(message).some((key) => !/^(role|content|tool_calls)$/.test(key))) &&
    "An assistant message has a property that is unsupported.",
  deepseek: (body) =>
    body.tools &&
    assistants(body).some(({ reasoning_content }) => typeof reasoning_content !== "string") &&
    "The `reasoning_content` in the thinking mode must be passed back to the API.",
  anthropic: (body) =>
    callers(body).some(({ thinking_blocks }) => differ(thinking_blocks, SIGNED)) && "Invalid thinking block.",
  gemini: (body) =>
    callers(body).some(({ tool_calls }) => differ(tool_calls[0].extra_content, THOUGHT_SIGNATURE)) &&
    "A function call is missing a thought_signature.",
  textOnly: ({ messages }) => messages.some(({ content }) => Array.isArray(content)) && "Expected a string.",
};

/** Each reply is a list of deltas and then, unless it is "stop", a finish_reason or null. A refusal uses none up. */
export async function provider(refusal, ...replies) {
  const seen = { accepted: [], refused: [] };
  const { url } = await listening(async (request, response) => {
    const body = JSON.parse(Buffer.concat(await request.toArray()));
    const message = commonRefusal(body) || refusal(body);
    if (message) {
      seen.refused.push(message);
      return response
        .writeHead(400, { "content-type": "application/json" })
        .end(JSON.stringify({ error: { message } }));
    }
    const reply = replies[seen.accepted.push(body.messages) - 1];
    const whole = Object(reply.at(-1)) === reply.at(-1) ? [...reply, "stop"] : reply;
    const choices = whole.map((one) => (Object(one) === one ? { delta: one } : { delta: {}, finish_reason: one }));
    const frames = [...choices.map((choice) => JSON.stringify({ choices: [choice] })), "[DONE]"];
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(frames.map((frame) => `data: ${frame}\n\n`).join(""));
  });
  return Object.assign(seen, { url });
}

/** A mock in this process, with a model behind it. */
export async function mockWith(model, more = {}) {
  const settings = {
    url: new URL(model.url),
    key: "sk-test-key",
    keyVariable: "LLM_API_KEY",
    model: "m",
    timeout: 60_000,
  };
  const responders = [modelResponder({ ...settings, wantsReasoning: false, ...more })];
  const loaded = loadMock({ responses: [], speed: Infinity, faults: [], responders, log: createLog("silent", false) });
  const { url, close } = await serveMock(loaded, { port: 0, host: "127.0.0.1", allowed: { origins: [], hosts: [] } });
  onTestFinished(() => Promise.all([close(), loaded.close()]));
  const warnings = async () => (await (await fetch(`${url}/__mock/runs`)).json()).flatMap((run) => run.warnings);
  return { url, agent: `${url}/agent`, warnings };
}
