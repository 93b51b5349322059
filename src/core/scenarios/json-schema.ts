import * as z from "zod";
import { STEP_KINDS } from "../steps/index.js";
import { ScenarioFields } from "./schema.js";

/** The JSON Schema that editors use for scenario files. The build writes it into the package. */
export function scenarioJsonSchema(): object {
  const convert = (schema: z.ZodType): z.core.JSONSchema.BaseSchema =>
    z.toJSONSchema(schema, { target: "draft-7", io: "input", unrepresentable: "any" });
  const scenario = convert(ScenarioFields);
  const definitions = {};
  const anyOf = STEP_KINDS.map(({ schema, name, description }) => {
    const { $schema: _, definitions: inner, ...step } = convert(schema);
    Object.assign(definitions, inner);
    return { title: name, description, ...step };
  });
  const steps = { type: "array", items: { anyOf } };
  return { title: "agui-mock scenario", ...scenario, definitions: { ...definitions, steps } };
}
