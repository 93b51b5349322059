// Saves an answer that a tester has written in the console, as a Markdown scenario.
import { mkdirSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import * as z from "zod";
import { isError } from "../../core/data/problem.js";
import { describeIssue, fields } from "../../core/data/validation.js";
import { NAME } from "../../core/fixtures/manifest.js";
import { readFile, scenarioName } from "../../core/loading/read-file.js";
import { HttpError } from "../../core/routes/http.js";
import { fold } from "../../core/text/keywords.js";
import { codeOf, reasonOf, show } from "../../core/text/messages.js";
import type { ScenarioStore } from "../../node/scenario-store.js";
import { type Allowed, isLoopback } from "../http/access.js";

const Filled = z.string().regex(/\S/, "filled in");
const Form = fields({
  name: z.string().regex(NAME, "up to 64 letters, digits, _ and -, such as reset-password"),
  keywords: z.array(Filled).max(100, "at most 100 words or phrases"),
  text: Filled.max(200_000, "at most 200,000 characters"),
  sources: z.array(fields({ title: Filled, url: z.url({ protocol: /^https?$/, error: "an http or https address" }) })),
});

/** A tester knows the form's labels, and not the body's fields. */
function formIn(body: unknown): z.output<typeof Form> {
  const { data, error } = Form.safeParse(body, { reportInput: true });
  if (data) return data;
  const message = error.issues
    .slice(0, 1)
    .map((issue) => describeIssue(issue))
    .join()
    .replace(
      /^sources\[(\d+)\]\.(\w+)/,
      (_, at, field) => `${field === "url" ? "address" : field} of source ${Number(at) + 1}`,
    );
  throw new HttpError(400, "bad_answer", `The ${message}`);
}

/** Only the console itself may write, and only on this machine unless the user has said otherwise. */
function checkSender({ headers: { origin = "", host }, socket }: IncomingMessage, { saving }: Allowed): void {
  const page = URL.parse(origin);
  if (!page || page.host !== host?.toLowerCase()) {
    throw new HttpError(403, "not_the_console", "An answer can be saved only from the console's own page.");
  }
  if (saving || (isLoopback(page) && /^(::1$|(::ffff:)?127\.)/.test(socket.remoteAddress ?? ""))) return;
  const message =
    "An answer can be saved only on the mock's own machine, at localhost. To allow more, start it with --allow-saving.";
  throw new HttpError(403, "saving_not_allowed", message);
}

/** JSON is YAML too, so nothing that was typed can begin another field. Braces are escaped, so they are no placeholder. */
function markdownOf({ keywords, text, sources }: z.output<typeof Form>): string {
  const asText = (typed: string): string => typed.replaceAll("{{", "\\{{");
  const citations = sources.map(
    ({ title, url }) => `  - ${JSON.stringify({ title: asText(title), url: asText(url) })}`,
  );
  const front = [`keywords: ${JSON.stringify(keywords)}`, ...(sources.length > 0 ? ["citations:", ...citations] : [])];
  return `---\n${front.join("\n")}\n---\n${asText(text.trim())}\n`;
}

export function saveAnswer(
  request: IncomingMessage,
  body: unknown,
  store: ScenarioStore,
  allowed: Allowed,
): { file: string } {
  checkSender(request, allowed);
  const form = formIn(body);
  const { ownFolder } = store;
  if (ownFolder === undefined) {
    throw new HttpError(409, "no_folder", 'This mock has no responses folder. Give it one in the option "responses".');
  }
  const file = join(ownFolder, `${form.name}.md`);
  const taken = new HttpError(409, "name_taken", `The name ${show(form.name)} is taken. Choose another.`);
  if (store.scenarios.entries.has(fold(form.name)) || store.hasFileNamed(form.name) || !scenarioName(file)) throw taken;
  const text = markdownOf(form);
  const problem = readFile(file, text).problems.find(isError);
  if (problem) throw new HttpError(400, "bad_answer", problem.message);
  try {
    mkdirSync(ownFolder, { recursive: true });
    writeFileSync(file, text, { flag: "wx" });
  } catch (error) {
    if (codeOf(error) === "EEXIST") throw taken;
    throw new HttpError(409, "not_saved", `${file} cannot be written: ${reasonOf(error)}.`);
  }
  store.expire();
  return { file };
}
