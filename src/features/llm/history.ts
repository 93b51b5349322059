import { isRecord, parseOrText } from "../../core/data/json.js";
import type { Turn } from "../../core/routes/turn.js";
import { readTriggers } from "../../core/scenarios/triggers.js";
import { show } from "../../core/text/messages.js";
import { KEPT_REASONING, modelsId, SAME_REPLY } from "./ids.js";
import { signatureOf } from "./signatures.js";
import { nameForModel, type Toolbox } from "./toolbox.js";

type Part = { type: "text"; text: string } | { type: "image_url"; image_url: { url: string } };

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | Part[] | null;
  reasoning_content?: string;
  thinking_blocks?: unknown;
  tool_calls?: object[];
  tool_call_id?: string;
}

export interface AnsweredCall {
  id: string;
  name: string;
  json: string;
  signature?: unknown;
  result: string;
}

/** What one completion said and called. */
interface Said {
  text: string;
  reasoning?: string;
  signature?: unknown;
  calls: AnsweredCall[];
}

/** An assistant's message, then a result for each of its calls: endpoints refuse any other order. */
export function exchange({ text, reasoning, signature, calls }: Said, toolbox: Toolbox): ChatMessage[] {
  const kept = { reasoning_content: reasoning, thinking_blocks: signature };
  if (calls.length === 0) return text ? [{ role: "assistant", content: text, ...kept }] : [];
  const tool_calls = calls.map(({ id, name, json, signature }) => ({
    id,
    type: "function",
    // Some endpoints refuse a history with broken arguments, even their own.
    function: { name: nameForModel(name, toolbox), arguments: isRecord(parseOrText(json)) ? json : "{}" },
    extra_content: signature,
  }));
  return [
    { role: "assistant", content: text || null, ...kept, tool_calls },
    ...calls.map(({ id, result }): ChatMessage => ({ role: "tool", tool_call_id: id, content: result })),
  ];
}

function recordsOf(list: unknown): Record<string, unknown>[] {
  return Array.isArray(list) ? list.filter(isRecord) : [];
}

function messageText(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : content ? JSON.stringify(content) : "";
  return recordsOf(content)
    .flatMap(({ type, text }) => (type === "text" ? [text] : []))
    .join("\n");
}

const attachmentsOf = (content: unknown): Record<string, unknown>[] =>
  recordsOf(content).filter(({ type }) => type !== "text");

const noteOf = (kind: unknown): string => `[An attachment that was not passed on: ${kind}]`;

/** An image, in the form of AG-UI 1.0 or of 0.0.x. The model is only told that any other attachment was there. */
function attachment(part: Record<string, unknown>, leftOut: Set<unknown>): Part {
  const { type, value, mimeType } = isRecord(part.source)
    ? part.source
    : { type: part.data ? "data" : "url", value: part.data ?? part.url, mimeType: part.mimeType };
  const isImage = part.type === "image" || String(mimeType).startsWith("image/");
  if (!isImage || typeof value !== "string" || (type !== "data" && type !== "url")) {
    leftOut.add(mimeType ?? part.type);
    return { type: "text", text: noteOf(mimeType ?? part.type) };
  }
  return { type: "image_url", image_url: { url: type === "data" ? `data:${mimeType};base64,${value}` : value } };
}

export function hasImages({ content }: ChatMessage): boolean {
  return Array.isArray(content) && content.some(({ type }) => type === "image_url");
}

/** The message as one string, because an endpoint for text may refuse any list of parts. */
export function withoutImages(message: ChatMessage): ChatMessage {
  if (!Array.isArray(message.content)) return message;
  const texts = message.content.map((part) => (part.type === "text" ? part.text : noteOf("image")));
  return { ...message, content: texts.join("\n") };
}

/** Chat completions take only text as a tool's result. */
function resultOf(answer: Record<string, unknown> | undefined, leftOut: Set<unknown>): string {
  if (!answer) return "This call was never answered.";
  for (const { type } of attachmentsOf(answer.content)) leftOut.add(type);
  const error = messageText(answer.error);
  return [error && `Error: ${error}`, messageText(answer.content)].filter(Boolean).join("\n");
}

/** The thread, as chat completions take it. The request's messages are known only to be objects with a role. */
export function historyFor(
  { messages: thread, prompt, body }: Turn,
  toolbox: Toolbox,
  warn: (message: string) => void,
): ChatMessage[] {
  const messages = recordsOf(thread);
  const instructions = recordsOf(body.context).map(
    ({ description, value }) => `${messageText(description)}:\n${messageText(value)}`,
  );
  const history: (ChatMessage | Said)[] = [];
  const results = new Map(messages.map((message) => [message.toolCallId ?? message.tool_call_id, message]));
  const asked = messages.findLast(({ role }) => role === "user");
  const leftOut = new Set<unknown>();
  let reasoning: string | undefined;

  for (const message of messages) {
    const { id, role, content } = message;
    // Triggers were meant for the mock. The prompt has lost its own already.
    let text = message === asked ? prompt : messageText(content);
    if (role === "user") text = readTriggers(text, { entries: new Map() }).prompt;
    // Some endpoints refuse a message with no content.
    if ((role === "system" || role === "developer") && text) instructions.push(text);
    if (role === "reasoning" && String(id).startsWith(`${KEPT_REASONING}_`)) reasoning = (reasoning ?? "") + text;
    if (role === "user") {
      const parts = attachmentsOf(content).map((part) => attachment(part, leftOut));
      if (text) parts.unshift({ type: "text", text });
      const question: ChatMessage = { role, content: parts };
      if (parts.length > 0) history.push(hasImages(question) ? question : withoutImages(question));
      reasoning = undefined;
    }
    if (role !== "assistant") continue;
    const calls = recordsOf(message.toolCalls ?? message.tool_calls).map((call): AnsweredCall => {
      const { name, arguments: json } = isRecord(call.function) ? call.function : {};
      return {
        id: modelsId(String(call.id)) ?? String(call.id),
        name: String(name),
        json: messageText(json),
        signature: signatureOf("tool-call", call),
        result: resultOf(results.get(call.id), leftOut),
      };
    });
    const last = history.at(-1);
    if (last && "calls" in last && String(id).startsWith(`${SAME_REPLY}_`)) {
      last.text += text;
      last.calls.push(...calls);
      if (reasoning) last.reasoning = (last.reasoning ?? "") + reasoning;
    } else history.push({ text, reasoning, signature: signatureOf("message", message), calls });
    reasoning = undefined;
  }
  if (leftOut.size > 0) warn(`Some attachments were not passed on to the model: ${show([...leftOut])}.`);
  if (!asked) history.push({ role: "user", content: prompt });
  // Some models' templates take one system message only, and only at the start.
  if (instructions.length > 0) history.unshift({ role: "system", content: instructions.join("\n\n") });
  return history.flatMap((entry) => ("calls" in entry ? exchange(entry, toolbox) : entry));
}
