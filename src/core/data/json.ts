/** The limits on any JSON that is read: a body, a file or a frame. */
export const MAX_BYTES = 25 * 1024 * 1024;
export const MAX_DEPTH = 200;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** This scans the text, because walking a parsed value of that depth would overflow the stack. */
export function nestsTooDeep(json: string): boolean {
  let depth = 0;
  for (let index = 0; index < json.length; index++) {
    const char = json[index];
    if (char === '"') index = endOfString(json, index);
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > MAX_DEPTH) return true;
  }
  return false;
}

function endOfString(json: string, start: number): number {
  for (let quote = json.indexOf('"', start + 1); quote !== -1; quote = json.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (json[quote - 1 - backslashes] === "\\") backslashes++;
    if (backslashes % 2 === 0) return quote;
  }
  return json.length;
}

/** The value of a text that is JSON, or else the text itself. */
export function parseOrText(content: string): unknown {
  try {
    return nestsTooDeep(content) ? content : JSON.parse(content);
  } catch {
    return content;
  }
}
