import { isRecord, parseOrText } from "../../core/data/json.js";
import type { Turn } from "../../core/routes/turn.js";
import { readTriggers } from "../../core/scenarios/triggers.js";
import { KEPT_REASONING, modelsId } from "./ids.js";
import { functionName } from "./toolbox.js";

export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string | object[] | null;
  reasoning_content?: string;
  tool_calls?: object[];
  tool_call_id?: string;
}

export interface AnsweredCall {
  id: string;
  name: string;
  json: string;
  result: string;
}

/** An assistant's message, then a result for each of its calls: endpoints refuse any other order. */
export function exchange(text: string, reasoning: string, calls: AnsweredCall[]): ChatMessage[] {
  if (calls.length === 0) return text ? [{ role: "assistant", content: text }] : [];
  const tool_calls = calls.map(({ id, name, json }) => ({
    id,
    type: "function",
    // Some endpoints refuse a history with broken arguments, even their own.
    function: { name: functionName(name), arguments: isRecord(parseOrText(json)) ? json : "{}" },
  }));
  return [
    { role: "assistant", content: text || null, reasoning_content: reasoning || undefined, tool_calls },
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

/** An image, in the form of AG-UI 1.0 or of 0.0.x. The model is only told that any other attachment was there. */
function attachment(part: Record<string, unknown>): object {
  const { type, value, mimeType } = isRecord(part.source)
    ? part.source
    : { type: part.data ? "data" : "url", value: part.data ?? part.url, mimeType: part.mimeType };
  const isImage = part.type === "image" || String(mimeType).startsWith("image/");
  if (!isImage || typeof value !== "string" || (type !== "data" && type !== "url")) {
    return { type: "text", text: `[An attachment that was not passed on: ${mimeType ?? part.type}]` };
  }
  return { type: "image_url", image_url: { url: type === "data" ? `data:${mimeType};base64,${value}` : value } };
}

/** The thread, as chat completions take it. The request's messages are known only to be objects with a role. */
export function historyFor({ messages: thread, prompt, body }: Turn): ChatMessage[] {
  const messages = recordsOf(thread);
  const context = recordsOf(body.context).map(
    ({ description, value }) => `${messageText(description)}:\n${messageText(value)}`,
  );
  const history: ChatMessage[] = context.length > 0 ? [{ role: "system", content: context.join("\n\n") }] : [];
  const results = new Map(messages.map((message) => [message.toolCallId ?? message.tool_call_id, message]));
  const asked = messages.findLast(({ role }) => role === "user");
  let reasoning = "";

  for (const message of messages) {
    const { id, role, content } = message;
    // Triggers were meant for the mock. The prompt has lost its own already.
    let text = message === asked ? prompt : messageText(content);
    if (role === "user") text = readTriggers(text, { entries: new Map() }).prompt;
    if (role === "system" || role === "developer") history.push({ role: "system", content: text });
    if (role === "reasoning" && String(id).startsWith(`${KEPT_REASONING}_`)) reasoning += text;
    if (role === "user") {
      const attached = recordsOf(content).flatMap((part) => (part.type === "text" ? [] : [attachment(part)]));
      const parts = text ? [{ type: "text", text }, ...attached] : attached;
      history.push({ role, content: attached.length > 0 ? parts : text });
    }
    if (role !== "assistant") continue;
    const calls = recordsOf(message.toolCalls ?? message.tool_calls).map((call): AnsweredCall => {
      const { name, arguments: json } = isRecord(call.function) ? call.function : {};
      const answer = results.get(call.id);
      const result = answer
        ? messageText(answer.content) || messageText(answer.error)
        : "This call was never answered.";
      return { id: modelsId(String(call.id)) ?? String(call.id), name: String(name), json: messageText(json), result };
    });
    history.push(...exchange(text, reasoning, calls));
    reasoning = "";
  }
  return asked ? history : [...history, { role: "user", content: prompt }];
}
