import { isRecord } from "../data/json.js";
import { type Job, spend } from "./job.js";
import { matches } from "./patterns.js";
import {
  identityOf,
  itemSchema,
  keysOf,
  limitsOf,
  listOf,
  propertySchemas,
  type Schema,
  targetOf,
  typesOf,
} from "./schema.js";

const DEEPEST = 200;

/** Whether a schema allows a value. A validator library would compile the request's schema and run its patterns unbounded. */
export function fits(value: unknown, schema: unknown, job: Job, depth = 0): boolean {
  if (!spend(job) || !isRecord(schema)) return schema !== false;
  if (depth > DEEPEST) return false;
  const holds = (other: unknown, inner = value): boolean => fits(inner, other, job, depth + 1);
  const isAmong = (values: unknown[]): boolean => {
    const identity = identityOf(value, job);
    return values.some(
      (other) => other === value || (typeof other === "object" && identityOf(other, job) === identity),
    );
  };
  const type = value === null ? "null" : Array.isArray(value) ? "array" : typeof value;
  const { $ref, allOf, anyOf, oneOf, not } = schema;
  return (
    (typesOf(schema, job)?.some((name) => name === type || (name === "integer" && Number.isInteger(value))) ?? true) &&
    (schema.const === undefined || isAmong([schema.const])) &&
    (!schema.enum || isAmong(listOf(schema.enum, job))) &&
    fitsRulesOfType(value, schema, job, holds) &&
    (!$ref || holds(targetOf($ref, job))) &&
    listOf(allOf, job).every((part) => holds(part)) &&
    (!anyOf || listOf(anyOf, job).some((part) => holds(part))) &&
    (!oneOf || listOf(oneOf, job).filter((part) => holds(part)).length === 1) &&
    (not === undefined || !holds(not)) &&
    (schema.if === undefined || holds(holds(schema.if) ? schema.then : schema.else))
  );
}

function fitsRulesOfType(
  value: unknown,
  schema: Schema,
  job: Job,
  holds: (schema: unknown, value: unknown) => boolean,
): boolean {
  const isWithin = (count: number, what: string): boolean => {
    const [least, most] = limitsOf([schema], what);
    return count >= least && count <= most;
  };
  if (typeof value === "number") {
    const { minimum, maximum, exclusiveMinimum: above, exclusiveMaximum: below, multipleOf } = schema;
    return !(
      (typeof minimum === "number" && (value < minimum || (above === true && value === minimum))) ||
      (typeof maximum === "number" && (value > maximum || (below === true && value === maximum))) ||
      (typeof above === "number" && value <= above) ||
      (typeof below === "number" && value >= below) ||
      (typeof multipleOf === "number" && !Number.isInteger(value / multipleOf))
    );
  }
  if (typeof value === "string") {
    const { pattern } = schema;
    if (!spend(job, value.length / 50)) return true;
    return isWithin([...value].length, "Length") && (typeof pattern !== "string" || matches(pattern, value, job));
  }
  if (Array.isArray(value)) {
    return (
      isWithin(value.length, "Items") &&
      listOf(value, job).every((item, index) => holds(itemSchema(schema, index), item)) &&
      (!schema.contains || value.some((item) => holds(schema.contains, item))) &&
      (!schema.uniqueItems || new Set(value.map((item) => identityOf(item, job))).size === value.length)
    );
  }
  if (!isRecord(value)) return true;
  const keys = keysOf(value, job);
  return (
    isWithin(keys.length, "Properties") &&
    listOf(schema.required, job).every((key) => Object.hasOwn(value, String(key))) &&
    keys.every(
      (key) =>
        holds(schema.propertyNames, key) && propertySchemas(schema, key, job).every((part) => holds(part, value[key])),
    )
  );
}
