import { faultKind } from "../faults/index.js";
import { fold, UNSPACED } from "../text/keywords.js";
import type { ScenarioIndex } from "./scenario-index.js";

export const HELP = "help";

export interface Triggers {
  /** The prompt without them. */
  prompt: string;
  /** The first scenario that it names, or `help`. */
  name?: string;
  /** As typed, without the `#`. */
  faults: string[];
}

// A URL is matched only to be passed over. A value stops before the punctuation that ends a sentence.
const TAG = /https?:\/\/\S+|#([^\s#=,;:!?()[\]{}<>"'`“”‘’…，。、；：！？]+)(=[^\s#,;”’…，。、；！？]*)?/gi;
const CLOSING = /[.!?:)\]"'`]$/;

/** `C#`, `page#top`, `&#39;` and `[link](#top)` have no trigger. */
function mayStartTag(before: string): boolean {
  return before !== "](" && (/(^|[\s,;([{"'`“‘…，。、；：！？])$/.test(before) || UNSPACED.test(before.slice(-1)));
}

/** Takes the known triggers out of a prompt. Any other `#tag` is ordinary text. */
export function readTriggers(text: string, scenarios: Pick<ScenarioIndex, "entries">): Triggers {
  const triggers: Triggers = { prompt: text, faults: [] };
  if (!text.includes("#")) return triggers;

  let kept = "";
  let from = 0;
  for (const { 0: match, 1: tag, index } of text.matchAll(TAG)) {
    if (tag === undefined || match.length > 300) continue;
    if (index !== from && !mayStartTag(text.slice(Math.max(0, index - 2), index))) continue;
    let written = match.slice(1);
    while (CLOSING.test(written)) written = written.slice(0, -1);
    // A scenario beats a fault of its name, so that a new fault never changes what a user's files do.
    if (scenarios.entries.has(fold(written)) || fold(written) === HELP) triggers.name ??= fold(written);
    else if (faultKind(written.split("=")[0] ?? "")) triggers.faults.push(written);
    else continue;
    kept += text.slice(from, index).trimEnd();
    from = index + 1 + written.length;
  }
  if (from > 0) triggers.prompt = (kept + text.slice(from)).trim();
  return triggers;
}
