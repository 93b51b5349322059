import { TextDecoder } from "node:util";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";

/** A request's body. It may be a file that curl sends as PowerShell saved it, so its byte order mark counts. */
export function decodeBody(bytes: Uint8Array): string {
  return legacyHookDecode(bytes);
}

/**
 * The decoder for a file that begins with these bytes. Unlike `decodeBody`, it can take a file in pieces, and it throws
 * for a legacy code page, whose accented letters would be lost.
 */
export function fileDecoder(start: Uint8Array): TextDecoder {
  return new TextDecoder(getBOMEncoding(start) ?? "utf-8", { fatal: true });
}
