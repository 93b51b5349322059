// Some providers sign their reasoning, and refuse a history that lacks the signature. The mock remembers nothing, so
// these fields travel in the `encryptedValue` that a client keeps with a message or a tool call.
import { isRecord, parseOrText } from "../../core/data/json.js";
import type { RunEvent } from "../../core/protocol/events.js";
import type { ThinkingBlock } from "./delta.js";

/** Anthropic's `thinking_blocks` belong to a message, and Gemini's `extra_content` to a call. */
const FIELDS = { message: "thinking_blocks", "tool-call": "extra_content" };

type Holder = keyof typeof FIELDS;

export function signatureEvent(subtype: Holder, entityId: string, value: unknown): RunEvent {
  const encryptedValue = JSON.stringify({ [FIELDS[subtype]]: value });
  return { type: "REASONING_ENCRYPTED_VALUE", subtype, entityId, encryptedValue };
}

/** What `signatureEvent` sent, from the message or the call that a client brings back. */
export function signatureOf(subtype: Holder, { encryptedValue }: Record<string, unknown>): unknown {
  const fields = typeof encryptedValue === "string" ? parseOrText(encryptedValue) : undefined;
  return isRecord(fields) ? fields[FIELDS[subtype]] : undefined;
}

/** LiteLLM streams each block as pieces of text and then a signature. Anthropic takes back only whole, signed blocks. */
export function wholeBlocks(pieces: ThinkingBlock[]): ThinkingBlock[] {
  const blocks: ThinkingBlock[] = [];
  let text = "";
  for (const piece of pieces) {
    const { type, thinking, signature } = piece;
    if (type === "redacted_thinking") blocks.push(piece);
    // Some versions repeat the whole text beside the signature.
    else if (!signature || thinking !== text) text += thinking ?? "";
    if (!signature) continue;
    blocks.push({ type: "thinking", thinking: text, signature });
    text = "";
  }
  return blocks;
}
