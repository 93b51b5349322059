import { hideInText } from "../../core/credentials/hiding.js";
import { show } from "../../core/text/messages.js";
import { ANSWER_RULES } from "./answer-routes.js";
import { type Change, SEVERITIES } from "./changes.js";
import type { Aspect, Outline } from "./outline.js";
import type { ProblemList } from "./problem-list.js";
import { compareShapes, compareValues } from "./shape.js";

/** A stream that has been read to its end. */
export interface Side {
  outline: Outline;
  problems: ProblemList;
}

const COSMETIC: Record<Aspect, string> = {
  text: "The words differ.",
  ids: "The ids differ.",
  chunking: "The events are cut or ordered differently.",
  timing: "The timing differs.",
};

function* illegality(label: string, { problems }: Side): Generator<Change> {
  const [first, ...others] = problems.list.filter(
    ({ severity, rule = "" }) => severity === "error" && !ANSWER_RULES.includes(rule),
  );
  if (!first) return;
  const place = first.event === undefined ? "" : ` at event ${first.event}`;
  const more = others.length > 0 ? ` "agui-mock check" lists ${others.length} more.` : "";
  const message = `${label} is not a legal stream (${first.rule}${place}). ${first.message}${more}`;
  yield { severity: "architectural", path: "stream", message };
}

function* answerRulesBroken(a: Side, b: Side): Generator<Change> {
  for (const { rule = "", message } of b.problems.list) {
    const isNew = ANSWER_RULES.includes(rule) && !a.problems.list.some((one) => one.rule === rule);
    if (isNew) yield { severity: "breaking", path: rule === "header-first" ? "custom.header" : "threadId", message };
  }
}

/** Quotes both texts from the word in which they first differ. */
function describeTexts(a: string, b: string): string {
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const from = a.lastIndexOf(" ", at - 1) + 1;
  const [was, is] = [a, b].map((text) => show(hideInText(text.slice(from, from + 500))));
  return `${COSMETIC.text} They were ${was}, are ${is}.`;
}

function named(path: string): string {
  const [kind, name] = path.split(/\.(.*)/s);
  return name === undefined ? `The ${kind}` : `The ${kind === "custom" ? "custom event" : kind} "${name}"`;
}

function* differences(a: Outline, b: Outline): Generator<Change> {
  const [was, is] = [a, b].map(({ endings }) => endings.join(", then "));
  if (was !== is) yield { severity: "architectural", path: "ending", message: `The ending was ${was}, is ${is}.` };
  if (was === is && a.status !== b.status)
    yield { severity: "breaking", path: "status", message: `The status was ${a.status}, is ${b.status}.` };
  for (const code of was === is ? a.errorCodes : []) {
    const message = `The error's code was ${code}, is ${[...b.errorCodes].join(" or ") || "missing"}.`;
    if (!b.errorCodes.has(code)) yield { severity: "breaking", path: "error.code", message };
  }
  if (was === is && a.errorCodes.size === 0 && b.errorCodes.size > 0)
    yield { severity: "compatible", path: "error.code", message: "The error's code is new." };

  for (const [path, shape] of a.features) {
    const other = b.features.get(path);
    if (other) yield* compareShapes(shape, other, path);
    else yield { severity: "breaking", path, message: `${named(path)} is missing.` };
  }
  for (const path of [...b.features.keys(), ...b.extras]) {
    if (!a.features.has(path) && !a.extras.has(path))
      yield { severity: "compatible", path, message: `${named(path)} is new.` };
  }
  for (const path of a.extras) {
    if (!b.extras.has(path)) yield { severity: "cosmetic", path, message: `${named(path)} is no longer sent.` };
  }
  for (const [path, shape] of a.details) {
    const other = b.details.get(path);
    if (other) yield* compareValues(shape, other, path);
  }
  // The keys of COSMETIC are the aspects.
  for (const aspect of Object.keys(COSMETIC) as Aspect[]) {
    if (a.digest(aspect) === b.digest(aspect)) continue;
    yield {
      severity: "cosmetic",
      path: aspect,
      message: aspect === "text" ? describeTexts(a.text, b.text) : COSMETIC[aspect],
    };
  }
}

/** What a frontend built on `a` would meet on `b`, the worst first. Illegal streams are not compared further. */
export function compare(a: Side, b: Side): Change[] {
  const illegal = [...illegality("A", a), ...illegality("B", b)];
  const changes = illegal.length > 0 ? illegal : [...answerRulesBroken(a, b), ...differences(a.outline, b.outline)];
  return worstFirst(changes);
}

export function worstFirst(changes: Change[]): Change[] {
  return changes.sort((x, y) => SEVERITIES.indexOf(y.severity) - SEVERITIES.indexOf(x.severity));
}
