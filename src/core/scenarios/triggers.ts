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

/** Takes the known triggers out of a prompt. Any other `#tag` is ordinary text. */
export function readTriggers(text: string, scenarios: Pick<ScenarioIndex, "entries">): Triggers {
  const triggers: Triggers = { prompt: text, faults: [] };
  if (!text.includes("#")) return triggers;

  let kept = "";
  let from = 0;
  for (const { 0: match, 1: tag, index } of text.slice(0, LONGEST_MATCHED).matchAll(TAG)) {
    if (tag === undefined || match.length > 300) continue;
    if (index !== from && !mayStartTag(text.slice(Math.max(0, index - 2), index))) continue;
    let written = match.slice(1);
    while (CLOSING.test(written)) written = written.slice(0, -1);
    const folded = fold(written);
    const [word = "", value] = written.split("=");
    // A scenario beats any other trigger of its name, so that a new one never changes what a user's files do.
    if (scenarios.entries.has(folded) || folded === HELP) triggers.name ??= folded;
    else if (folded === "minimal" || folded === "extreme") triggers.argumentSize ??= folded;
    else if (word.toLowerCase() === "tool") {
      triggers.name ??= FRONTEND_TOOL;
      triggers.tool ??= value;
    } else if (!faultKind(word)) continue;
    else if (!triggers.faults.includes(written) && triggers.faults.length < MOST_FAULTS) triggers.faults.push(written);
    kept += text.slice(from, index).trimEnd();
    from = index + 1 + written.length;
  }
  if (from > 0) triggers.prompt = (kept + text.slice(from)).trim();
  return triggers;
}
