import { type Located, readYaml } from "../data/documents.js";
import { isRecord } from "../data/json.js";
import { errorAt, fieldError, fileError, isError, type Problem, warning } from "../data/problem.js";

/** A scenario's field near the top of a text, with no code fence above it. */
const STRAY_FIELD = /^(?:(?!```|~~~).*\n){0,4}?(?=(?:when|keywords|description|example|delay|faults|citations) ?[:=])/;
/** A comment that is no field and no editor's directive, so it may be a heading. */
const HEADING = /^#+ +(?! |[a-z$][\w-]*:).*/m;

/** The front matter's fields, with the text below it as the only step. */
export function readMarkdown(file: string, text: string, isTrigger: (name: string) => boolean): Located {
  const opening = /^\s*---[ \t]*\n/.exec(text)?.[0] ?? "";
  const closing = opening ? /^(?:---|\.\.\.)[ \t]*$/m.exec(text.slice(opening.length)) : undefined;
  const end = closing ? opening.length + closing.index : 0;
  // The opening line is YAML too, so lines count from the top of the file.
  const located = readYaml(file, text.slice(0, end), isTrigger);
  const refuse = (problem: Problem): Located => ({ ...located, problems: [problem] });
  const front = located.value ?? {};
  const answer = text
    .slice(closing ? end + closing[0].length : 0)
    .replace(/^\s*\n/, "")
    .trimEnd();

  const rule = 'For a rule at the top, write "***".';
  if (located.problems.some(isError)) return located;
  if (opening && !closing)
    return refuse(fileError(file, `the front matter is not closed. End it with a line of "---". ${rule}`));
  if (!isRecord(front))
    return refuse(fileError(file, `the front matter must be fields such as "description: …". ${rule}`));
  if ("steps" in front) {
    const message = '"steps" cannot be used in Markdown, whose text is the answer. Use a .yaml file.';
    return refuse(located.locate(fieldError(["steps"], message)));
  }
  if (answer === "") return refuse(fileError(file, "there is no text below the front matter. Write the answer there."));

  const problems = [...located.problems];
  const heading = located.value === null ? HEADING.exec(text.slice(0, end)) : null;
  if (heading) {
    const message = `this line is not sent: between two lines of "---" it is a comment in front matter. ${rule}`;
    problems.push(warning(errorAt(file, text, heading.index, message)));
  }
  const stray = opening ? null : STRAY_FIELD.exec(text);
  if (stray) {
    const message = 'this line is sent as text. Front matter goes at the very top, between two lines of "---".';
    problems.push(warning(errorAt(file, text, stray[0].length, message)));
  }
  return { ...located, problems, value: { ...front, steps: [{ text: answer }] } };
}
