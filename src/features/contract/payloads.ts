// The data that the scenarios show inside AG-UI's events, which AG-UI's own schemas leave open.
import { parseOrText } from "../../core/data/json.js";
import type { ExampleRun } from "../../core/engine/play-example.js";
import { Shape } from "../check/shape.js";

export interface Payloads {
  /** The values of the custom events, by name. */
  customs: Map<string, Shape>;
  tools: Map<string, { args: Shape; result: Shape }>;
  state: Shape;
  result: Shape;
  /** A message for each code of RUN_ERROR. */
  errors: Map<string, string>;
}

export function payloadsOf(runs: ExampleRun[]): Payloads {
  const found: Payloads = {
    customs: new Map(),
    tools: new Map(),
    state: new Shape(),
    result: new Shape(),
    errors: new Map(),
  };
  const calls = new Map<string, { args: Shape; result: Shape }>();
  for (const event of runs.flatMap(({ events }) => events)) {
    if (event.type === "CUSTOM") {
      const shape = found.customs.get(event.name) ?? new Shape();
      found.customs.set(event.name, shape);
      shape.add(event.value);
    }
    if ("toolCallName" in event && event.toolCallName && event.toolCallId) {
      const tool = found.tools.get(event.toolCallName) ?? { args: new Shape(), result: new Shape() };
      found.tools.set(event.toolCallName, tool);
      calls.set(event.toolCallId, tool);
    }
    const call = "toolCallId" in event ? calls.get(event.toolCallId ?? "") : undefined;
    if (event.type === "TOOL_CALL_RESULT") call?.result.add(parseOrText(String(event.content)));
    if (event.type === "STATE_SNAPSHOT") found.state.add(event.snapshot);
    for (const step of event.type === "STATE_DELTA" ? event.delta : [])
      if (step.op === "add" || step.op === "replace") found.state.addAt(step.path, step.value);
    if (event.type === "RUN_FINISHED" && event.result !== undefined) found.result.add(event.result);
    if (event.type === "RUN_ERROR") found.errors.set(event.code ?? "", event.message);
  }
  for (const { events } of runs)
    for (const [id, args] of argumentsIn(events)) calls.get(id)?.args.add(parseOrText(args || "{}"));
  return found;
}

/** Each call's whole arguments, by its id. Those of parallel calls come interleaved. */
export function argumentsIn(events: ExampleRun["events"]): Map<string, string> {
  const calls = new Map<string, string>();
  for (const event of events) {
    if (event.type !== "TOOL_CALL_ARGS" && event.type !== "TOOL_CALL_CHUNK") continue;
    const id = event.toolCallId ?? [...calls.keys()].at(-1) ?? "";
    calls.set(id, (calls.get(id) ?? "") + (event.delta ?? ""));
  }
  return calls;
}

/** A string that is only a placeholder takes the type of whatever fills it. */
const isOpen = ({ samples }: Shape): boolean => samples.some((sample) => /^\{\{.*\}\}$/.test(String(sample)));

const TYPES: Record<string, string> = {
  "a string": "string",
  "an integer": "number",
  "a number": "number",
  "a boolean": "boolean",
  "a list": "array",
  "an object": "object",
  null: "null",
};

/** A null alone says nothing of a type. */
function typesOf(shape: Shape): string[] {
  const types = [...new Set([...shape.kinds].flatMap((kind) => TYPES[kind] ?? []))];
  return isOpen(shape) || String(types) === "null" ? [] : types;
}

const isRequired = (field: Shape, holder: Shape): boolean => holder.objects > 0 && field.values >= holder.objects;

export function jsonSchemaOf(shape: Shape): object {
  const types = typesOf(shape);
  if (types.length === 0) return {};
  const fields = [...shape.fields].filter(([name]) => name !== "*");
  const required = fields.filter(([, field]) => isRequired(field, shape)).map(([name]) => name);
  return {
    type: types.length === 1 ? types[0] : types,
    ...(shape.items && { items: jsonSchemaOf(shape.items) }),
    ...(fields.length > 0 && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, jsonSchemaOf(field)])),
    }),
    ...(required.length > 0 && { required }),
  };
}

/** A shape as TypeScript would write it. */
export function typeTextOf(shape: Shape): string {
  const texts = typesOf(shape).map((type) => {
    if (type === "array") return `${shape.items ? typeTextOf(shape.items) : "any"}[]`;
    if (type !== "object") return type;
    const fields = [...shape.fields].map(
      ([name, field]) => `${name}${isRequired(field, shape) ? "" : "?"}: ${typeTextOf(field)}`,
    );
    return `{ ${fields.join(", ")} }`;
  });
  return texts.join(" or ") || "any";
}
