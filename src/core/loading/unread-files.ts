import { fileError, type Problem, warning } from "../data/problem.js";
import { baseName, EXTENSIONS, isCodeFile, isIgnored, scenarioName } from "./read-file.js";

/** Notes, media, backups, and what editors and systems leave in a folder. */
const NO_ANSWER =
  /^(readme|licen[cs]e|thumbs\.db$|desktop\.ini$|\d+$|_|#.*#$)|~$|\.(schema\.json|d\.ts|map|png|jpe?g|gif|webp|avif|svg|ico|mp[34]|wav|woff2?|dat|bak|orig|rej|sw.|te?mp|crswap|part)$|\.tmp\.|_jb_/i;
const MODULE = /\.[cm]?[jt]sx?$/i;

export const UNPACK = "If it holds a HAR file, unpack it, and keep the files that come with it beside it.";

function fixFor(base: string): string {
  if (base.startsWith("#")) return "Take the # out of its name.";
  if (/\.zip$/i.test(base)) return UNPACK;
  const name = base.split(".")[0];
  if (MODULE.test(base)) return `To run it as a scenario, name it ${name}.scenario.js, .mjs or .ts.`;
  return `For an answer, name it ${name}.md. The endings that are read: ${EXTENSIONS}.`;
}

/** Warns of the files that someone may have meant as scenarios, and that are not read. */
export function unreadFiles(files: string[]): Problem[] {
  // A scenario in code may import the modules beside it.
  const hasCode = files.some(isCodeFile);
  return files.flatMap((file) => {
    const base = baseName(file);
    const mayBeScenario = base.includes(".scenario.") || (!hasCode && /^(?!index\.)[^.]+\.(m?js|ts)$/i.test(base));
    const isHelper = MODULE.test(base) && !mayBeScenario;
    const isHidden = isIgnored(base) && !base.startsWith("#");
    if (scenarioName(file) !== undefined || NO_ANSWER.test(base) || isHelper || isHidden) return [];
    return warning(fileError(file, `this file is ignored. ${fixFor(base)}`));
  });
}
