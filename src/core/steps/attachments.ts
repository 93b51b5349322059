import type { Message } from "@ag-ui/core";
import { isRecord } from "../data/json.js";

/** A part of a user's message that is not text. */
export interface Attachment {
  type: string;
  mimeType: string | undefined;
  name: string | undefined;
  /** In bytes, if the file is inline. */
  size: number | undefined;
}

const textIn = (...values: unknown[]): string | undefined => values.find((value) => typeof value === "string");

function sizeOf(base64: string): number {
  const padding = base64.endsWith("==") ? 2 : Number(base64.endsWith("="));
  return Math.floor(((base64.length - padding) * 3) / 4);
}

/** A 1.0 client puts the file in `source`, and a 0.0.x client in the part itself. */
function attachmentOf(part: Record<string, unknown>): Attachment {
  const source = isRecord(part.source) ? part.source : {};
  const metadata = isRecord(part.metadata) ? part.metadata : {};
  const value = textIn(source.value, part.data, part.url) ?? "";
  const [start = "", typeInUrl] = /^data:([^;,]*)[^,]{0,200};base64,/.exec(value) ?? [];
  const isInline = start !== "" || source.type === "data" || typeof part.data === "string";
  return {
    type: String(part.type),
    mimeType: textIn(source.mimeType, part.mimeType, typeInUrl),
    name: textIn(metadata.filename, metadata.name, part.filename, part.name),
    size: isInline ? sizeOf(value.slice(start.length)) : undefined,
  };
}

export function attachmentsOf(messages: Message[]): Attachment[] {
  const content: unknown = messages.findLast(({ role }) => role === "user")?.content;
  const parts = Array.isArray(content) ? content.filter(isRecord) : [];
  return parts.filter(({ type }) => type !== "text").map(attachmentOf);
}
