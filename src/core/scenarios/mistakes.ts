// What a scenario of the right shape can still get wrong.
import { fieldError, type Path, type Problem } from "../data/problem.js";
import { placeholdersIn } from "../data/templates.js";
import { ROUTES } from "../routes/index.js";
import type { Condition } from "../steps/conditions.js";
import { allSteps, type Placed } from "../steps/index.js";
import { SECOND_HEADER } from "../steps/plain.js";
import { didYouMean, show } from "../text/messages.js";
import type { CheckedDefinition } from "./schema.js";

const warning = (path: Path, message: string): Problem => ({ ...fieldError(path, message), severity: "warning" });

function keywordMistake(keyword: string): string | undefined {
  if (/^[“”„‘’«]|[“”»]$/.test(keyword))
    return "has curly quotes, which count as part of it. Use straight quotes, or none.";
  if (/\p{L}[,;]\p{L}|\p{L}; |[，、]/u.test(keyword))
    return "is read as one phrase. For several, write a list: [one, two].";
  if (/^\{[^{}]*\}$/.test(keyword)) return 'is only a slot, so it is read as plain text. Add a word, or use "pattern".';
  return undefined;
}

/** In double quotes, YAML and JSON read `\b` as a backspace. */
function backspaceWarning(path: Path, pattern: unknown): Problem[] {
  const written = JSON.stringify(pattern) ?? "";
  if (!written.replaceAll("\\\\", "").includes("\\b")) return [];
  const message = "the pattern holds a backspace, which no prompt has. Put it in single quotes, or write \\\\b.";
  return [warning(path, message)];
}

function pickMistakes({ when = {} }: CheckedDefinition): Problem[] {
  const keywords = typeof when.keywords === "string" ? when.keywords.split(/, +/) : [when.keywords ?? []].flat();
  const ofKeywords = keywords.flatMap((keyword, index) => {
    const mistake = keywordMistake(String(keyword));
    return mistake ? [warning(["when", "keywords", index], `the keyword ${show(keyword)} ${mistake}`)] : [];
  });
  return [
    ...ofKeywords,
    ...backspaceWarning(["when", "pattern"], when.pattern),
    ...backspaceWarning(["when", "if"], when.if),
  ];
}

function answerMistakes(steps: Placed[]): Problem[] {
  const names = steps.flatMap(({ step }) => ("ask" in step && step.as ? [step.as] : []));
  const asks = steps.some(({ step }) => "ask" in step);
  return steps.flatMap(({ step, path }) => {
    const condition: Condition = "if" in step ? step.if : {};
    // Without an `ask`, {{answers.x}} may be part of a code sample.
    const printed = asks ? placeholdersIn({ ...step, steps: [], then: [], else: [] }) : [];
    return [...Object.keys(condition), ...printed].flatMap((used) => {
      const [root, name] = used.split(".");
      if (root !== "answers" || name === undefined || names.includes(name)) return [];
      const hint = didYouMean(name, names) || ` Add "as: ${name}" to an ask step.`;
      return [fieldError(path, `unknown answer ${show(name)}.${hint}`)];
    });
  });
}

function stepMistakes({ step, path }: Placed, next: Placed | undefined, fixtures?: ReadonlySet<string>): Problem[] {
  if ("if" in step) return backspaceWarning([...path, "if"], step.if);
  if ("ui" in step && fixtures && !fixtures.has(step.ui) && !step.ui.includes("{{")) {
    const hint = didYouMean(step.ui, fixtures) || " Add a folder for it under ui/.";
    return [fieldError(path, `unknown fixture ${show(step.ui)}.${hint}`)];
  }
  const isFrontends = "tool" in step && step.result === undefined && step.approval === undefined;
  if (
    !isFrontends ||
    !next ||
    !("interrupt" in next.step) ||
    String(next.path.slice(0, -1)) !== String(path.slice(0, -1))
  )
    return [];
  const message = `this tool has no "result", so the run ends before the interrupt. To ask first, give the tool an "approval".`;
  return [warning(path, message)];
}

function headerMistakes({ when }: CheckedDefinition, steps: Placed[]): Problem[] {
  const routes = ROUTES.filter(({ name }) => [when?.routes ?? name].flat().includes(name));
  if (!routes.some(({ header }) => header)) return [];
  const headers = steps.filter(({ step }) => "custom" in step && step.custom === "header");
  return headers.map(({ path }) => warning(path, `this step ${SECOND_HEADER}`));
}

/** `fixtures` names those that exist, if that is known. */
export function findMistakes(definition: CheckedDefinition, fixtures?: ReadonlySet<string>): Problem[] {
  const steps = [...allSteps(definition)];
  const ofSteps = steps.flatMap((placed, index) => stepMistakes(placed, steps[index + 1], fixtures));
  return [...pickMistakes(definition), ...answerMistakes(steps), ...headerMistakes(definition, steps), ...ofSteps];
}
