import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z } from "zod";
import { sampleArguments } from "../../src/core/arguments/index.js";
import { seededRandom } from "../../src/core/text/ids.js";
import { SEED } from "../support/seed.js";

const ajv = addFormats(new Ajv2020({ strict: false, logger: false }));
const SIZES = ["usual", "minimal", "extreme"];
const SEEDS = [..."abcdefgh"];
const sample = (schema, size = "usual", seed = "a") => sampleArguments(schema, { random: seededRandom(seed), size });
const argsOf = (shape, ...more) => sample(z.toJSONSchema(z.object(shape), { io: "input" }), ...more).args;
const holding = (value, more = {}) => ({ type: "object", properties: { value }, required: ["value"], ...more });
const many = (count, make) => Array.from({ length: count }, (_, index) => make(index));

test("a city agrees with its country and coordinates, and the items of a list differ", () => {
  const place = z.object({ cityName: z.string(), country: z.string(), position: z.object({ lat: z.number() }) });
  const places = SEEDS.flatMap((seed) => argsOf({ places: z.array(place) }, "usual", seed).places);
  expect(places).toContainEqual({ cityName: "Tokyo", country: "Japan", position: { lat: 35.6762 } });
  expect(new Set(places.map((one) => JSON.stringify(one))).size).toBe(new Set(places.map((one) => one.country)).size);
  expect(new Set(places.slice(0, 3).map((one) => one.cityName)).size).toBe(3);
});

test.each(SEEDS)("names and descriptions choose the values (seed %s)", (seed) => {
  const text = z.string();
  const shape = { contact_email: text, q: text.describe("A colour"), from: text, to: text, startDate: text };
  const args = argsOf(
    { ...shape, endDate: z.iso.date(), unit: text.default("km"), size: text.meta({ examples: ["XL"] }) },
    "usual",
    seed,
  );
  expect(args).toMatchObject({ unit: "km", size: "XL" });
  expect(args.contact_email).toMatch(/^\w+@example\.com$/);
  expect(args.q).toMatch(/^#[\da-f]{6}$/);
  expect(args.from).not.toBe(args.to);
  expect(Date.parse(args.endDate)).toBeGreaterThan(Date.parse(args.startDate));
});

test("minimal has only what is required, and extreme goes to the bounds", () => {
  const shape = { note: z.string(), code: z.string().max(70).optional(), rows: z.array(z.int().min(3).max(9)).max(40) };
  expect(argsOf(shape, "minimal")).toEqual({ note: expect.any(String), rows: [] });
  const { note, code, rows } = argsOf(shape, "extreme");
  expect([note.length, code.length, rows.length, new Set(rows)]).toEqual([300, 70, 40, new Set([3, 9])]);
});

test.each([
  { type: "array", items: { type: "string" }, uniqueItems: true, minItems: 30 },
  { type: "array", items: { type: "string", format: "email" }, uniqueItems: true, minItems: 12 },
  { type: "array", items: { enum: [1, 2] }, uniqueItems: true },
  { type: "array", items: { type: "integer", minimum: 1, maximum: 9 }, uniqueItems: true, minItems: 9 },
  { type: "array", items: { type: "number" }, contains: { const: 7 }, minItems: 1 },
  { oneOf: [{ type: "integer" }, { type: "integer", multipleOf: 2 }] },
  { allOf: [holding({ minimum: 5 }), holding({ type: "integer", maximum: 5 })] },
  { allOf: [{ multipleOf: 4 }, { type: "integer", multipleOf: 6, minimum: 1 }] },
  { type: "object", patternProperties: { "^x-": { type: "number" } }, additionalProperties: false, minProperties: 2 },
  { type: "object", propertyNames: { enum: ["a", "b"] }, additionalProperties: { type: "boolean" } },
  { type: "object", properties: { a: {}, b: {}, c: false }, maxProperties: 1 },
  { type: "string", pattern: "^\\p{Lu}[\\u0430-\\u044f]{3}$" },
  { type: "string", pattern: "^(?=.*[A-Z])(?=.*\\d)\\w{8,}$" },
  { type: "string", enum: [1, "b"], nullable: true },
  ...["time", "hostname", "ipv4", "ipv6", "uri-reference"].map((format) => ({ type: "string", format })),
  ...[z.iso.time(), z.e164(), z.jwt(), z.cidrv4(), z.string().uppercase()].map((type) => z.toJSONSchema(type)),
])("a value is found for %j", (value) => {
  const validate = ajv.compile(holding(value));
  for (const size of SIZES) {
    for (const seed of SEEDS) {
      const { args, warnings } = sample(holding(value), size, seed);
      expect({ args, warnings, isValid: validate(args) }).toEqual({ args, warnings: [], isValid: true });
    }
  }
});

test.each(SIZES)("a recursive schema gets %s arguments that fit it, and no other warning", (size) => {
  const Tree = z.object({ label: z.string(), children: z.lazy(() => z.array(Tree)), data: z.json() });
  const schema = z.toJSONSchema(Tree);
  const { args, warnings } = sample(schema, size);
  expect(ajv.validate(schema, args)).toBe(true);
  expect(warnings.filter((warning) => !warning.includes("is recursive"))).toEqual([]);
  expect(warnings.length > 0).toBe(size !== "minimal");
});

test("__proto__ and constructor are names like any other", () => {
  const { args } = sample(
    JSON.parse('{"properties": {"__proto__": {"const": {"a": 1}}, "constructor": {"const": 2}}}'),
  );
  expect(JSON.stringify(args)).toBe('{"__proto__":{"a":1},"constructor":2}');
  expect(Object.getPrototypeOf(args)).toBe(Object.prototype);
});

test("a tool with no schema gets no arguments and no warning", () => {
  for (const schema of [undefined, null, {}, true]) expect(sample(schema)).toEqual({ args: {}, warnings: [] });
});

const doubling = many(60, (index) => [index, { allOf: many(2, () => ({ $ref: `#/$defs/${index + 1}` })) }]);
const nested = (wrap) => many(8, String).reduce(wrap, { type: "string" });

test.each([
  ["crossed bounds", holding({ type: "number", minimum: 2, maximum: 1 }), 'for "value"'],
  ["a reference to itself", { $ref: "#" }, "No value"],
  ["a required cycle", holding({ $ref: "#" }), "recursive"],
  ["a reference elsewhere", holding({ $ref: "other.json" }), "leads to nothing"],
  ["a word for a schema", holding("string"), "where an object belongs"],
  ["an invalid pattern", holding({ pattern: "(" }), "is invalid"],
  ["a pattern that backtracks", holding({ pattern: "^(a+)+$", const: `${"a".repeat(99)}!` }), "No value"],
  ["a pattern that explodes", holding({ pattern: "^((a{9999}){9999}){9999}$" }), "too large"],
  ["nested lookarounds", holding({ pattern: `${"(?<=.*".repeat(50)}!${")".repeat(50)}` }), "too large"],
  ["a billion letters", holding({ minLength: 1e9 }), "No value"],
  ["lists that multiply", holding(nested((items) => ({ items, minItems: 1000 }))), "too large"],
  ["references that double", { $ref: "#/$defs/0", $defs: Object.fromEntries(doubling) }, "No value"],
  ["many properties", { required: many(200_000, String) }, "too large"],
  ["many choices", holding({ anyOf: many(200_000, () => false) }), "too large"],
])("a schema with %s gets a bounded result and a warning", (_, schema, words) => {
  const { args, warnings } = sample(schema, "extreme");
  expect(warnings.join("\n")).toContain(words);
  expect(JSON.stringify(args).length).toBeLessThan(2_000_000);
});

test("a schema with any JSON in any keyword is still read, and the fields beside it get their values", () => {
  const keywords =
    "type properties required items prefixItems enum const anyOf oneOf allOf not $ref pattern minItems default";
  const { schema } = fc.letrec((tie) => ({
    schema: fc.dictionary(
      fc.constantFrom(...keywords.split(" ")),
      fc.oneof(
        { maxDepth: 3 },
        fc.jsonValue({ maxDepth: 1 }),
        tie("schema"),
        fc.array(tie("schema"), { maxLength: 2 }),
      ),
      { maxKeys: 3 },
    ),
  }));
  fc.assert(
    fc.property(schema, (value) => {
      const { args, warnings } = sample({ properties: { value, city: { const: "Lisbon" } }, required: ["value"] });
      expect(warnings.join("\n")).not.toContain("cannot be read");
      expect(args).toEqual({ value: expect.toSatisfy((made) => made !== undefined), city: "Lisbon" });
    }),
    { seed: SEED },
  );
});
