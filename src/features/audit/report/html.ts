import { Markup, markup } from "./markup.js";
import { type AuditReport, type CaseResult, type CheckResult, VERDICTS, type Verdict } from "./report.js";
import { STYLE } from "./style.js";

/** What the report says of a check, whatever its result. */
export interface CheckText {
  id: string;
  /** What holds when it passes. */
  title: string;
  goodUi: string;
  /** Whether docs/audit-recipes.md has a section on it. */
  hasRecipe?: true;
}

/** For each case, in JPEG: the page after a healthy run, or before the case's fault, and the page after that fault. */
export type Screenshots = Map<CaseResult, { good: Buffer | undefined; isBefore: boolean; bad: Buffer | undefined }>;

/** It tells an earlier report from a user's own index.html. */
export const GENERATOR = '<meta name="generator" content="agui-mock audit">';

const HEADINGS: Record<Verdict, string> = { fail: "Failed", review: "To review", pass: "Passed", skipped: "Skipped" };

function badge(verdict: Verdict): Markup {
  return markup`<span class="verdict ${verdict}">${verdict}</span>`;
}

function figure(caption: string, picture: Buffer | undefined): Markup | undefined {
  if (!picture) return undefined;
  const source = `data:image/jpeg;base64,${picture.toString("base64")}`;
  return markup`<figure><figcaption>${caption}</figcaption><img tabindex="0" alt="${caption}" src="${source}"></figure>`;
}

function caseRow({ verdict, name, message, byHand }: CaseResult): Markup {
  return markup`<tr><td>${badge(verdict)}<td>${name}<td>${message}<td><code>${byHand}</code>`;
}

function card(result: CheckResult, check: CheckText, screenshots: Screenshots): Markup {
  const { id, verdict, message, cases, known } = result;
  const shown = cases.find((one) => one.verdict === verdict) ?? cases.find((one) => one.verdict !== "pass");
  const shots = shown && screenshots.get(shown);
  return markup`<article class="${verdict}" id="${id}">
<h3>${badge(verdict)} ${check.title} <code>${id}</code> ${known && markup`<span class="dim">in the baseline</span>`}</h3>
<p>${message}</p>
<div class="shots">${figure(shots?.isBefore ? "Before" : "A healthy run", shots?.good)}${figure(shown?.name ?? "", shots?.bad)}</div>
<dl><dt>A good UI<dd>${check.goodUi}
<dt>To see it by hand<dd><code>${shown?.byHand}</code>
${check.hasRecipe && markup`<dt>How to mend it<dd>See <code>${id}</code> in <code>node_modules/agui-mock/docs/audit-recipes.md</code>.`}</dl>
${cases.length > 1 && markup`<details><summary>All ${cases.length} cases</summary><table>${cases.map(caseRow)}</table></details>`}
</article>\n`;
}

function row({ id, verdict, message }: CheckResult, { title }: CheckText): Markup {
  return markup`<tr id="${id}"><td>${badge(verdict)}<td>${title} <code>${id}</code><td class="dim">${message}\n`;
}

/** One file, with no script and nothing to fetch. The failures come first. */
export function htmlOf({ url, checks }: AuditReport, texts: readonly CheckText[], screenshots: Screenshots): string {
  const groups = VERDICTS.map((verdict) => {
    const found = texts.flatMap((check) =>
      checks
        .filter((result) => result.id === check.id && result.verdict === verdict)
        .map((result) => ({ check, result })),
    );
    const body =
      verdict === "fail" || verdict === "review"
        ? found.map(({ check, result }) => card(result, check, screenshots))
        : markup`<div class="list"><table>${found.map(({ check, result }) => row(result, check))}</table></div>`;
    return { verdict, count: found.length, body };
  });
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
${new Markup(GENERATOR)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Chat UI audit of ${url}</title>
<style>${new Markup(STYLE)}</style>
<header>
<h1>Chat UI audit</h1>
<p>${url} · ${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC</p>
<div class="counts">${groups.map(({ verdict, count }) => markup`<div class="${verdict}"><b>${count}</b> ${HEADINGS[verdict].toLowerCase()}</div>`)}</div>
</header>
<main>
${groups.map(({ verdict, count, body }) => count > 0 && markup`<h2>${HEADINGS[verdict]}</h2>\n${body}`)}
</main>
<footer>A mock backend answered this chat with placeholder text, and with each failure in turn. A check fails only if
the fault was seen twice; one to review needs a person's eye. To see a case by hand, run <code>npx agui-mock</code>,
point the app at it, and type the case's text into the chat.</footer>
</html>
`.text;
}
