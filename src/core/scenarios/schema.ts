import { TokenUsageSchema } from "@ag-ui/core/schemas";
import * as z from "zod";
import { isRecord } from "../data/json.js";
import { fieldError, type Path, type Problem } from "../data/problem.js";
import { fields, validate } from "../data/validation.js";
import { FaultError, parseFaults } from "../faults/parse.js";
import { ROUTE_NAMES } from "../routes/turn.js";
import { Citations } from "../steps/citations.js";
import { Condition } from "../steps/conditions.js";
import { kindOf, STEP_KINDS, STEP_LISTS } from "../steps/index.js";
import { JsonObject, Name, oneOrList, Steps } from "../steps/parts.js";
import type { Step } from "../steps/types.js";
import type { ScenarioValues } from "../steps/values.js";
import { Duration } from "../text/duration.js";
import { didYouMean, show } from "../text/messages.js";
import { compilePattern } from "../text/patterns.js";

const Keyword = z.union([z.string().regex(/\S/, "a keyword that is not empty"), z.number()]);
const Route = z.enum(ROUTE_NAMES);

const Keywords = z
  .union([Keyword, z.array(Keyword)], "a word, or a list of words")
  .optional()
  .describe(
    "Whole words or phrases that pick this scenario, in any letter case: a list, or one line with commas. A {slot} captures text. [] means: by name only.",
  );

export const When = fields({
  keywords: Keywords,
  pattern: z
    .string()
    .refine((source) => source !== "" && compilePattern(source) !== undefined, "a valid regular expression")
    .optional()
    .describe("A regular expression that picks this scenario. Letter case is ignored."),
  if: Condition.optional().describe("A condition that must hold too. Alone, it matches any prompt."),
  after: z
    .union([Name, z.array(Name).min(1)], "a scenario's name, or a list of names")
    .optional()
    .describe("Match only in a thread in which one of these scenarios has answered. Alone, it matches any prompt."),
  routes: z
    .union([Route, z.array(Route)], `a list of some of ${ROUTE_NAMES.join(", ")}`)
    .optional()
    .describe("The routes on which the keywords and the pattern count. Default: all."),
  turn: z.int().min(1, "1 or more").optional().describe("Match only the nth user message of a thread."),
  priority: z.number().optional().describe("The highest wins when several scenarios match. Default: 0."),
});

export const ScenarioFields = fields({
  $schema: z.string().optional(),
  description: z.string().optional().describe("One line, shown in lists."),
  example: z.string().optional().describe("A prompt that picks this scenario."),
  keywords: Keywords.describe("Short for when.keywords."),
  when: When.optional().describe("What picks this scenario. Default: its name, with hyphens read as spaces."),
  delay: Duration.optional().describe("The time between events, such as 30ms. Default: a human-looking pace."),
  faults: z
    .union([z.string(), z.array(z.string())], 'faults without their #, such as "slow split"')
    .optional()
    .describe('Faults for every run of this scenario, such as "slow split".'),
  header: JsonObject.optional().describe(
    "On the answer routes, fields for the header event, such as { followUpEnabled: false }.",
  ),
  steps: Steps,
  citations: Citations.optional().describe("Sources, each with a title and a url. They are sent after the text."),
  result: z.unknown().optional().describe("Replaces the result of RUN_FINISHED."),
  usage: oneOrList(fields(TokenUsageSchema.shape))
    .optional()
    .describe("Token counts for the last event of each run, such as { inputTokens: 12, outputTokens: 80 }."),
  unchecked: z.boolean().optional().describe("Lets the scenario break the protocol on purpose."),
});

/** A scenario that has been checked. */
export type CheckedDefinition = z.output<typeof ScenarioFields>;

/** A scenario of steps, as people write it. */
export type ScenarioDefinition = Omit<CheckedDefinition, "when"> & {
  when?: Omit<z.output<typeof When>, "pattern"> & { pattern?: string | RegExp };
};

/** Gives Markdown text or steps. After a tool or an `ask` it is called again, and the run goes on from its place. */
export type Respond = (values: ScenarioValues) => string | Step[] | Promise<string | Step[]>;

/** A scenario whose answer comes from a function. */
export type CodeScenario = Omit<ScenarioDefinition, "steps"> & { respond: Respond; steps?: undefined };

/** Any scenario that code can give. A bare function stands for `respond`. */
export type ScenarioInput = ScenarioDefinition | CodeScenario | Respond;

function validateStep(value: unknown, path: Path, errors: Problem[]): Step | undefined {
  const kind = isRecord(value) ? kindOf(value) : undefined;
  // The cast holds, because each kind's schema parses to its own member of Step.
  if (kind) return validateHolder(kind.schema as z.ZodType<Step>, value, path, errors);

  const names = STEP_KINDS.map(({ name }) => name);
  const [first] = isRecord(value) ? Object.keys(value) : [];
  const message =
    first === undefined
      ? `a step must be an object such as { text: Hello }, but is ${show(value)}.`
      : `unknown step ${show(first)}.${didYouMean(first, names) || ` The steps are: ${names.join(", ")}.`}`;
  errors.push(fieldError(path, message));
  return undefined;
}

/** Validates an object and the lists of steps in it. The result is a copy, so a step used twice has two identities. */
function validateHolder<T extends object>(
  schema: z.ZodType<T>,
  value: unknown,
  path: Path,
  errors: Problem[],
): T | undefined {
  const holder = validate(schema, value, path, errors);
  for (const field of STEP_LISTS) {
    const list = isRecord(value) ? value[field] : undefined;
    if (!Array.isArray(list)) continue;
    const steps = list.map((step, index) => validateStep(step, [...path, field, index], errors));
    if (holder) Object.assign(holder, { [field]: steps });
  }
  return holder;
}

/** Checks the shape of a scenario, and reports every error. */
export function validateScenario(given: unknown): { definition?: CheckedDefinition; errors: Problem[] } {
  // YAML reads a field with nothing after its colon as null.
  const isBlank = ([field, text]: [string, unknown]): boolean =>
    text === null && ["description", "example"].includes(field);
  const value = isRecord(given) ? Object.fromEntries(Object.entries(given).filter((entry) => !isBlank(entry))) : given;
  const errors: Problem[] = [];
  const definition = validateHolder(ScenarioFields, value, [], errors);
  try {
    parseFaults(definition?.faults ?? []);
  } catch (error) {
    if (!(error instanceof FaultError)) throw error;
    errors.push(fieldError(["faults"], `faults: ${error.message}`));
  }
  if (!definition || errors.length > 0) return { errors };
  const { keywords, ...rest } = definition;
  if (keywords === undefined) return { definition, errors };
  if (rest.when?.keywords === undefined) return { definition: { ...rest, when: { ...rest.when, keywords } }, errors };
  return { errors: [fieldError(["keywords"], 'keywords is short for "when.keywords", which is given too. Keep one.')] };
}
