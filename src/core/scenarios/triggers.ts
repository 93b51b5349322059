import { faultKind } from "../faults/index.js";
import { fold, UNSPACED } from "../text/keywords.js";
import { LONGEST_MATCHED } from "../text/patterns.js";
import type { ScenarioIndex } from "./scenario-index.js";

export const HELP = "help";

/** The bundled scenario that `#tool` and a forced tool play. */
export const FRONTEND_TOOL = "frontend-tool";

export interface Triggers {
  /** The prompt without them. */
  prompt: string;
  /** The first scenario that it names, or `help`. */
  name?: string;
  /** As typed, without the `#`. */
  faults: string[];
  /** The name in `#tool=NAME`. */
  tool?: string;
  argumentSize?: "minimal" | "extreme";
}

// A URL is matched only to be passed over. A value stops before the punctuation that ends a sentence.
const TAG = /https?:\/\/\S+|#([^\s#=,;:!?()[\]{}<>"'`“”‘’…，。、；：！？]+)(=[^\s#,;”’…，。、；！？]*)?/gi;
/** More than there are kinds, so that a longer list has shown its contradiction by then. */
const MOST_FAULTS = 200;
const CLOSING = /[.!?:)\]"'`]$/;

/** `C#`, `page#top`, `&#39;` and `[link](#top)` have no trigger. */
function mayStartTag(before: string): boolean {
  return before !== "](" && (/(^|[\s,;([{"'`“‘…，。、；：！？])$/.test(before) || UNSPACED.test(before.slice(-1)));
}

/** The text with its code spans and fences blanked out. A fence that is never closed runs to the end. */
function outsideCode(text: string): string {
  const marks = [...text.matchAll(/`+|^ *~{3,}/gm)];
  const lastOfKind = new Map(marks.map(({ 0: mark, index }) => [mark.trim(), index]));
  let outside = "";
  let open: string | undefined;
  for (const { 0: found, index } of marks) {
    const mark = found.trim();
    if (open === undefined && (mark.length >= 3 || lastOfKind.get(mark) !== index)) {
      outside += text.slice(outside.length, index);
      open = mark;
    } else if (mark === open) {
      outside = outside.padEnd(index + found.length, "`");
      open = undefined;
    }
  }
  return open === undefined ? outside + text.slice(outside.length) : outside;
}

interface Tag {
  /** Without its `#`. */
  written: string;
  from: number;
  to: number;
}

const wordOf = (written: string): string => written.split(/[=@]/)[0] ?? "";
const isSize = (folded: string): folded is "minimal" | "extreme" => folded === "minimal" || folded === "extreme";

type Names = Pick<ScenarioIndex, "entries" | "isStrictWithTags">;

function knownTags(text: string, { entries }: Names): Tag[] {
  const tags: Tag[] = [];
  for (const { 0: match, 1: tag, index } of outsideCode(text.slice(0, LONGEST_MATCHED)).matchAll(TAG)) {
    if (tag === undefined || match.length > 300) continue;
    if (index !== (tags.at(-1)?.to ?? 0) && !mayStartTag(text.slice(Math.max(0, index - 2), index))) continue;
    let written = match.slice(1);
    while (CLOSING.test(written)) written = written.slice(0, -1);
    const [folded, word] = [fold(written), wordOf(written)];
    if (entries.has(folded) || folded === HELP || isSize(folded) || word.toLowerCase() === "tool" || faultKind(word))
      tags.push({ written, from: index, to: index + 1 + written.length });
  }
  return tags;
}

/** The tags with nothing but other tags between them and the start or the end of the text. */
function atEdges(tags: Tag[], text: string): Tag[] {
  const hasWords = (from?: number, to?: number): boolean => text.slice(from, to).trim() !== "";
  const first = tags.findIndex(({ from }, index) => hasWords(tags[index - 1]?.to, from));
  const last = tags.findLastIndex(({ to }, index) => hasWords(to, tags[index + 1]?.from));
  return tags.filter((_, index) => first === -1 || index < first || index > last);
}

/** Takes the known triggers out of a prompt. Any other `#tag` is ordinary text. */
export function readTriggers(text: string, scenarios: Names): Triggers {
  const triggers: Triggers = { prompt: text, faults: [] };
  if (!text.includes("#")) return triggers;

  const tags = knownTags(text, scenarios);
  let kept = "";
  let rest = 0;
  for (const { written, from, to } of scenarios.isStrictWithTags ? atEdges(tags, text) : tags) {
    const folded = fold(written);
    // A scenario beats any other trigger of its name, so that a new one never changes what a user's files do.
    if (scenarios.entries.has(folded) || folded === HELP) triggers.name ??= folded;
    else if (isSize(folded)) triggers.argumentSize ??= folded;
    else if (!faultKind(wordOf(written))) {
      triggers.name ??= FRONTEND_TOOL;
      triggers.tool ??= written.split("=")[1];
    } else if (!triggers.faults.includes(written) && triggers.faults.length < MOST_FAULTS)
      triggers.faults.push(written);
    kept += text.slice(rest, from).trimEnd();
    rest = to;
  }
  if (rest > 0) triggers.prompt = (kept + text.slice(rest)).trim();
  return triggers;
}
