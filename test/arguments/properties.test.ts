import Ajv from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import fc from "fast-check";
import { expect, test } from "vitest";
import { z as z4 } from "zod";
import { z as z3 } from "zod/v3";
import { zodToJsonSchema } from "zod-to-json-schema";
import { sampleArguments } from "../../src/core/arguments/index.js";
import { seededRandom } from "../../src/core/text/ids.js";
import { SEED } from "../support/seed.js";

const NAMES = ["city", "email", "price", "lat", "name", "tags", "startDate", "url", "id", "color", "x", "note"];
const PATTERNS = [/^[A-Z]{3}-\d{4}$/, /^#[0-9a-f]{6}$/, /^(red|green)(,\w+)*$/, /^(?=.*\d)(?=.*[a-z]).{8,}$/, /\d+px/];
const FORMATS = ["email", "url", "uuid", "datetime", "date", "duration", "cuid", "ulid", "nanoid", "base64", "emoji"];

/** Schemas that some value satisfies, written with the methods that both versions of zod have. */
function objectsOf(z) {
  const span = fc.tuple(fc.nat(40), fc.nat(40));
  const leaf = fc.oneof(
    fc.constantFrom(z.string(), z.number(), z.boolean(), z.null(), z.any(), z.literal("on"), z.enum(["s", "m", "l"])),
    fc.constantFrom(z.number().int().positive(), z.number().negative(), z.number().gt(0).lt(1)),
    fc.constantFrom(z.string().min(5).default("x"), z.number().default(3), z.string().email().max(40)),
    fc.constantFrom(z.string().startsWith("ab").endsWith("yz").max(12), z.string().includes("mid").min(30)),
    fc.constantFrom(...FORMATS).map((format) => z.string()[format]()),
    fc.constantFrom(...PATTERNS).map((pattern) => z.string().regex(pattern)),
    span.map(([min, more]) =>
      z
        .string()
        .min(min)
        .max(min + more),
    ),
    span.map(([min, more]) =>
      z
        .string()
        .regex(/^[a-z]+$/)
        .min(min)
        .max(min + more + 1),
    ),
    span.map(([min, more]) =>
      z
        .number()
        .int()
        .min(min - 20)
        .max(min - 20 + more),
    ),
    fc.tuple(span, fc.constantFrom(0.01, 0.25, 5)).map(([[min, more], step]) =>
      z
        .number()
        .gt(min)
        .lt(min + more + 6)
        .multipleOf(step),
    ),
  );
  return fc.letrec((tie) => ({
    object: fc
      .dictionary(fc.constantFrom(...NAMES), tie("field"), { maxKeys: 5 })
      .map((shape) => z.object({ ...shape })),
    field: fc.tuple(tie("any"), fc.boolean()).map(([type, isOptional]) => (isOptional ? type.optional() : type)),
    any: fc.oneof(
      { maxDepth: 3 },
      { arbitrary: leaf, weight: 6 },
      tie("object"),
      tie("any").map((type) => type.nullable()),
      tie("any").map((type) => z.record(z.string(), type)),
      fc.tuple(tie("any"), fc.nat(3), fc.nat(4)).map(([type, min, more]) =>
        z
          .array(type)
          .min(min)
          .max(min + more),
      ),
      tie("any").map((type) => z.array(type)),
      fc.tuple(tie("any"), tie("any")).map((types) => z.tuple(types)),
      fc.tuple(tie("any"), tie("any")).map((types) => z.union(types)),
      fc.tuple(tie("object"), tie("object")).map((types) =>
        z.discriminatedUnion(
          "kind",
          types.map((type, index) => type.extend({ kind: z.literal(`k${index}`) })),
        ),
      ),
    ),
  })).object;
}

test.each([
  ["zod 4, 2020-12", z4, (type) => z4.toJSONSchema(type, { reused: "ref" }), Ajv2020],
  ["zod 4, draft 7", z4, (type) => z4.toJSONSchema(type, { target: "draft-7", io: "input" }), Ajv],
  ["zod 3", z3, (type) => zodToJsonSchema(type), Ajv],
])(
  "arguments of every size satisfy a schema from %s",
  (_, z, convert, Validator) => {
    const ajv = addFormats(new Validator({ strict: false, validateSchema: false, logger: false }));
    fc.assert(
      fc.property(
        objectsOf(z).map((type) => JSON.stringify(convert(type))),
        fc.string(),
        (text, seed) => {
          const schema = JSON.parse(text);
          const validate = ajv.compile(schema);
          for (const size of ["usual", "minimal", "extreme"]) {
            const made = sampleArguments(schema, { random: seededRandom(seed), size });
            validate(made.args);
            expect({ size, errors: validate.errors, warnings: made.warnings }).toEqual({
              size,
              errors: null,
              warnings: [],
            });
            expect(sampleArguments(schema, { random: seededRandom(seed), size })).toEqual(made);
          }
        },
      ),
      { seed: SEED, numRuns: 60 },
    );
  },
  60_000,
);
