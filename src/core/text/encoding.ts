/**
 * The text of a file as editors and shells save it: UTF-8 or UTF-16, with or without a BOM. Throws for other bytes,
 * but not for half a character at the end of a file that `mayBeCut`.
 */
export function decodeText(bytes: Uint8Array, mayBeCut = false): string {
  return new TextDecoder(encodingOf(bytes), { fatal: true }).decode(bytes, { stream: mayBeCut });
}

/** The same, but bytes that are not text become replacement characters. */
export function decodeLoosely(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

export function encodingOf([first, second]: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  // Without a BOM, UTF-16 shows in the zero half of an ASCII first character.
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second)) return "utf-16be";
  return "utf-8";
}

/** Without a BOM, and with LF line ends. */
export function cleanText(text: string): string {
  return text.replace(/^\uFEFF+/, "").replace(/\r\n?/g, "\n");
}

/** Text that is not well encoded stays as it is. */
export function percentDecoded(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}
