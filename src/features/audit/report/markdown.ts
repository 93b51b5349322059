// The failures as text, for a ticket or a coding agent.
import { bullets, code, fenced, plain } from "../../../core/text/markdown.js";
import { type Group, HELD_BACK, type Problem, problemsOf } from "./problems.js";
import { countsOf, type Findings } from "./report.js";

/** It tells an earlier report from a user's own report.md. */
export const MARKDOWN_MARK = "<!-- Written by agui-mock audit. -->";

function groupOf({ verdict, message, cases, evidence }: Group, expected: string): string[] {
  const steps = cases.map(({ name, byHand }) => `  - ${plain(name)}: ${code(byHand)}`);
  const facts = [
    `**Steps:** in the chat, type ${cases.length > 1 ? "any of these" : "this"}. ${plain(evidence?.andThen ?? "")}`.trim(),
    `**Expected:** ${plain(expected)}`,
    `**Got${verdict === "fail" ? "" : ` (${verdict})`}:** ${plain(message)}`,
    ...(evidence?.selector
      ? [`**${evidence.isAtFault ? "Element" : "Newest message"}:** ${code(evidence.selector)}`]
      : []),
  ].map((fact) => `- ${fact}`);
  const list = [facts[0], ...steps, ...facts.slice(1)].join("\n");
  return evidence?.details ? [list, "The UI sent:", fenced("json", evidence.details)] : [list];
}

function sectionOf({ result, heading, expected, groups, cures }: Problem): string[] {
  return [
    `### ${plain(heading)} (${code(result.id)}${result.known ? ", in the baseline" : ""})`,
    ...groups.flatMap((group) => groupOf(group, expected)),
    ...cures.flatMap((cure) => [`**Cure:** ${plain(cure.text)}`, ...(cure.code ? [fenced("tsx", cure.code)] : [])]),
  ];
}

export function markdownOf(findings: Findings): string {
  const { report } = findings;
  const part = (title: string, problems: Problem[]): string[] =>
    problems.length > 0 ? [`## ${title}`, ...problems.flatMap(sectionOf)] : [];
  const held = report.heldBack.map(({ request, count }) => `${code(request)} × ${count}`);
  const blocks = [
    `${MARKDOWN_MARK}\n# Chat UI audit`,
    `${code(report.url)}: ${countsOf(report)}.`,
    "To see a case by hand, run `npx agui-mock` and set the app's backend to `http://localhost:3000`. A `#word` in a message makes the mock fail in that way. To check a cure, run `npx agui-mock audit URL --only ID`.",
    ...part("Failed", problemsOf(findings, "fail")),
    ...part("To review", problemsOf(findings, "review")),
    ...(held.length > 0 ? ["## Held back", plain(HELD_BACK), bullets(held)] : []),
  ];
  return `${blocks.join("\n\n")}\n`;
}
