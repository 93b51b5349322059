import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/files.js";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  "SECURITY.md",
  "SKILL.md",
  ...readdirSync(join(ROOT, "docs")).map((name) => `docs/${name}`),
].filter((name) => name.endsWith(".md"));

export const read = (page) => readFileSync(join(ROOT, page), "utf8");

/** A page's code blocks. `file` is the name in a fence such as "js file=app.mjs". */
export function blocksOf(page) {
  const fences = read(page).matchAll(/^```(\w+)(?: file=(\S+))?\n(.*?)^```$/gms);
  return Array.from(fences, ([, language, file, code]) => ({ language, file, code }));
}

export function filesOf(page) {
  return Object.fromEntries(blocksOf(page).flatMap(({ file, code }) => (file ? [[file, code]] : [])));
}

export function codeIn(page, wanted) {
  return blocksOf(page).flatMap(({ language, code }) => (language === wanted ? [code] : []));
}
