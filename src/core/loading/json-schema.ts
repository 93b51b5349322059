import * as z from "zod";
import { ScenarioFields } from "../scenarios/schema.js";
import { STEP_KINDS } from "../steps/index.js";
import { StubFile } from "./read-file.js";

/** The JSON Schema that editors use for scenario files and stub files. The build writes it into the package. */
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
  const { $schema, definitions: _, ...fields } = scenario;
  const { $schema: __, ...stubs } = convert(StubFile);
  const choice = {
    if: {
      anyOf: ["routes", "threads"].map((field) => ({ type: "object", required: [field], properties: { [field]: {} } })),
    },
    then: stubs,
    else: fields,
  };
  return { $schema, title: "agui-mock scenario", ...choice, definitions: { ...definitions, steps } };
}
