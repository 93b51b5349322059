/** Values are shortened in two rounds, so that one large file does not cost a long answer its text. */
const LARGE_VALUES = [200_000, 10_000];

export function lengthOf(texts: readonly string[]): number {
  return texts.reduce((sum, text) => sum + text.length, 0);
}

function hasLongText(value: unknown, longest: number): boolean {
  if (typeof value === "string") return value.length > longest;
  return typeof value === "object" && value !== null && Object.values(value).some((one) => hasLongText(one, longest));
}

function withNotes(json: string, longest: number): string {
  if (json.length <= longest) return json;
  const data: unknown = JSON.parse(json);
  // Writing with a replacer is slow, and gains nothing on many small values.
  if (!hasLongText(data, longest)) return json;
  return JSON.stringify(data, (_, value) =>
    typeof value === "string" && value.length > longest ? `[${value.length} characters, too large to keep]` : value,
  );
}

/**
 * Makes a list of JSON texts fit a number of characters. First each large string in them, such as an attached file,
 * becomes a note of its size. If that is not enough, texts are dropped from the start of the list.
 */
export function fitJson(texts: string[], limit: number): string[] {
  let kept = texts;
  for (const longest of LARGE_VALUES) {
    if (lengthOf(kept) <= limit) return kept;
    kept = kept.map((json) => withNotes(json, longest));
  }
  let first = 0;
  for (let excess = lengthOf(kept) - limit; excess > 0; first++) excess -= kept[first]?.length ?? excess;
  return kept.slice(first);
}
