import { Markup, markup } from "./markup.js";
import { type Group, HELD_BACK, type Problem, problemsOf, withVerdict } from "./problems.js";
import { type Findings, type Shot, type State, VERDICTS, type Verdict } from "./report.js";
import { STYLE } from "./style.js";

/** It tells an earlier report from a user's own index.html. */
export const GENERATOR = '<meta name="generator" content="agui-mock audit">';

const HEADINGS: Record<Verdict, string> = { fail: "Failed", review: "To review", pass: "Passed", skipped: "Skipped" };

function outlineOf({ area, outline }: Shot): Markup | undefined {
  if (!outline) return undefined;
  const [width, height] = [area.right - area.left, area.bottom - area.top];
  const gaps = [
    (outline.top - area.top) / height,
    (area.right - outline.right) / width,
    (area.bottom - outline.bottom) / height,
    (outline.left - area.left) / width,
  ].map((part) => `${(Math.max(0, part) * 100).toFixed(1)}%`);
  return outline.bottom > outline.top
    ? markup`<span class="outline" style="inset: ${gaps.join(" ")}"></span>`
    : undefined;
}

function picture(alt: string, shot: Shot): Markup {
  const source = `data:image/jpeg;base64,${shot.jpeg.toString("base64")}`;
  return markup`<div class="picture"><img tabindex="0" alt="${alt}" src="${source}">${outlineOf(shot)}</div>`;
}

function shotsOf({ cases: [{ name }], evidence }: Group): Markup | undefined {
  if (!evidence?.bad) return undefined;
  const { good, bad, isBefore, selector, isAtFault } = evidence;
  const caption = isBefore ? "Before" : "A healthy run";
  return markup`<div class="shots">
<figure><figcaption>${name}${selector && markup`. ${isAtFault ? "At fault" : "The newest message"}: <code>${selector}</code>`}</figcaption>${picture(name, bad)}</figure>
${good && markup`<figure><figcaption>${caption}</figcaption>${picture(caption, { ...good, outline: undefined })}</figure>`}
</div>`;
}

function groupOf({ verdict, message, cases, evidence }: Group, worst: Verdict): Markup {
  const steps = cases.map(({ name, byHand }) => markup`<li>${name}: <code>${byHand}</code> ${evidence?.andThen}`);
  return markup`<div><p>${verdict !== worst && markup`<span class="verdict ${verdict}">${verdict}</span> `}${message}</p>
<ul>${steps}</ul>
${evidence?.details && markup`<details><summary>What the UI sent</summary><pre tabindex="0">${evidence.details}</pre></details>`}</div>`;
}

function card({ result: { id, verdict, known }, heading, groups, cures }: Problem): Markup {
  return markup`<article class="${verdict}" id="${id}">
<h3>${heading} <code>${id}</code> ${known && markup`<span class="dim">in the baseline</span>`}</h3>
${groups.map((group) => groupOf(group, verdict))}
${groups[0] && shotsOf(groups[0])}
${cures.map(({ text, code }) => markup`<p><b>Cure.</b> ${text}</p>${code && markup`<pre tabindex="0">${code}</pre>`}`)}
</article>\n`;
}

function sectionOf(findings: Findings, verdict: Verdict): Markup | undefined {
  const found = withVerdict(findings, verdict);
  if (found.length === 0) return undefined;
  const rows = found.map(
    ({ result: { id, message }, text }) =>
      markup`<tr id="${id}"><td>${text.title} <code>${id}</code><td class="dim">${message}\n`,
  );
  const isProblem = verdict === "fail" || verdict === "review";
  const body = isProblem
    ? problemsOf(findings, verdict).map(card)
    : markup`<div class="list"><table>${rows}</table></div>`;
  return markup`<h2>${HEADINGS[verdict]}</h2>\n${body}`;
}

function heldBackOf({ report: { heldBack } }: Findings): Markup | undefined {
  if (heldBack.length === 0) return undefined;
  const items = heldBack.map(({ request, count }) => markup`<li><code>${request}</code> × ${count}`);
  return markup`<h2>Held back</h2><div class="list"><p>${HELD_BACK}</p><ul>${items}</ul></div>`;
}

function stateOf({ name, byHand, shot }: State): Markup {
  const body = shot
    ? picture(name, shot)
    : markup`<p class="dim">The audit could not bring the page to this state.</p>`;
  return markup`<figure><figcaption><b>${name}</b> <code>${byHand}</code></figcaption>${body}</figure>\n`;
}

/** One file, with no script and nothing to fetch. The failures come first. */
export function htmlOf(findings: Findings): string {
  const { report, states } = findings;
  const counts = VERDICTS.map(
    (verdict) =>
      markup`<div class="${verdict}"><b>${withVerdict(findings, verdict).length}</b> ${HEADINGS[verdict].toLowerCase()}</div>`,
  );
  return markup`<!doctype html>
<html lang="en">
<meta charset="utf-8">
${new Markup(GENERATOR)}
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Chat UI audit of ${report.url}</title>
<style>${new Markup(STYLE)}</style>
<header>
<h1>Chat UI audit</h1>
<p>${report.url} · ${new Date().toISOString().slice(0, 16).replace("T", " ")} UTC</p>
${report.checks.length > 0 && markup`<div class="counts">${counts}</div>`}
</header>
<main>
${VERDICTS.map((verdict) => sectionOf(findings, verdict))}
${heldBackOf(findings)}
${states.length > 0 && markup`<h2 id="states">States</h2><div class="states">${states.map(stateOf)}</div>`}
</main>
<footer>A mock backend answered this chat with sample text, and with each failure in turn. A check fails only if
the fault was seen twice; one to review needs a person's eye. To see a case by hand, run <code>npx agui-mock</code>,
point the app at it, and type the case's text into the chat.</footer>
</html>
`.text;
}
