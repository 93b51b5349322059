import { isRecord } from "../data/json.js";

/** The text of a message. Some clients send it as `parts`, whose text is in `content`. */
export function messageText(message: { content?: unknown; parts?: unknown } | undefined): string {
  const content = message?.content || message?.parts;
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content
    .map((part) => (isRecord(part) && part.type === "text" ? (part.text ?? part.content) : undefined))
    .filter((text) => typeof text === "string")
    .join("\n");
}
