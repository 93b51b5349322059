import { EventSchema, RunAgentInputSchema } from "@ag-ui/core/schemas";
import * as z from "zod";
import { parseOrText } from "../../core/data/json.js";
import type { HttpReply } from "../../core/routes/http.js";
import type { Route } from "../../core/routes/turn.js";
import type { Stub } from "../../core/stubs/stub.js";
import { Shape } from "../check/shape.js";
import { allRunsOf, type Covered } from "./examples.js";
import { jsonSchemaOf, payloadsOf } from "./payloads.js";
import { REQUEST_FIELDS, SUMMARIES } from "./route-texts.js";

export const GENERATOR = "agui-mock contract";

const ref = (name: string): { $ref: string } => ({ $ref: `#/components/schemas/${name}` });

function fromZod(schema: z.ZodType, name: string): object {
  const { $schema: _, ...converted } = z.toJSONSchema(schema, { io: "input", unrepresentable: "any" });
  // zod's references count from the schema's own root, which is not the document's.
  return JSON.parse(JSON.stringify(converted).replaceAll('"$ref":"#', `"$ref":"${ref(name).$ref}`));
}

function agUiSchemas(): Record<string, object> {
  const events = EventSchema.options.map((option) => {
    const name = String(option.shape.type.value);
    return [name, fromZod(option, name)] as const;
  });
  return { Event: { oneOf: events.map(([name]) => ref(name)) }, ...Object.fromEntries(events) };
}

/** Adds to AG-UI's schemas what the scenarios show. */
function eventSchemaOf(examples: Covered["usual"]): object {
  const { customs, result } = payloadsOf(allRunsOf(examples));
  const when = (fixed: Record<string, string>, field: string, shape: Shape): object => ({
    if: {
      type: "object",
      properties: Object.fromEntries(Object.entries(fixed).map(([name, value]) => [name, { const: value }])),
      required: Object.keys(fixed),
    },
    then: { type: "object", properties: { [field]: jsonSchemaOf(shape) } },
  });
  const ofCustoms = [...customs].map(([name, shape]) => when({ type: "CUSTOM", name }, "value", shape));
  return {
    allOf: [
      ref("Event"),
      ...ofCustoms,
      ...(result.values > 0 ? [when({ type: "RUN_FINISHED" }, "result", result)] : []),
    ],
  };
}

interface Reply {
  status: number;
  type: string | undefined;
  body: unknown;
  description: string;
}

function responsesOf(replies: Reply[]): Record<string, object> {
  const statuses = [...new Set(replies.map(({ status }) => status))];
  return Object.fromEntries(
    statuses.map((status) => {
      const own = replies.filter((reply) => reply.status === status);
      const content = [...new Set(own.flatMap(({ type }) => type ?? []))].map((type) => {
        const bodies = own.filter((reply) => reply.type === type).map(({ body }) => body);
        const shape = new Shape();
        for (const body of bodies) shape.add(body);
        return [type, { schema: jsonSchemaOf(shape), example: bodies[0] }];
      });
      const description = [...new Set(own.map((reply) => reply.description))].join(" ");
      return [status, { description, ...(content.length > 0 && { content: Object.fromEntries(content) }) }];
    }),
  );
}

function typeIn(headers: HttpReply["headers"] | Record<string, unknown>): string | undefined {
  const [, type] = Object.entries(headers).find(([name]) => name.toLowerCase() === "content-type") ?? [];
  return type === undefined ? undefined : String(type).split(";")[0];
}

/** An Express path as OpenAPI writes it, with its parameters. */
function template(path: string): { path: string; parameters: object[] } {
  let stars = 0;
  const written = path
    .replace(/[{}]/g, encodeURIComponent)
    .replace(/(?<=\/):([A-Za-z_]\w*)|\*/g, (_, name?: string) => `{${name ?? `rest${++stars}`}}`);
  const names = new Set(written.match(/(?<=\{)\w+/g));
  return {
    path: written,
    parameters: [...names].map((name) => ({ name, in: "path", required: true, schema: { type: "string" } })),
  };
}

function requestSchemaOf({ name, promptField }: Route): object {
  if (!promptField) return fromZod(RunAgentInputSchema, "RunAgentInput");
  const fields = REQUEST_FIELDS[name];
  const properties = Object.fromEntries(fields.map(([field, description]) => [field, { type: "string", description }]));
  return { type: "object", properties, required: fields.map(([field]) => field) };
}

function routeOperation(route: Route, { scenarios, usual }: Covered, schemas: Record<string, object>): object {
  const examples = [...usual, ...scenarios.flat()].filter((example) => example.route === route.name);
  const [events, input] = [`${route.name}-event`, route.promptField ? `${route.name}-request` : "RunAgentInput"];
  schemas[events] = eventSchemaOf(examples);
  schemas[input] = requestSchemaOf(route);
  const replies = allRunsOf(examples).flatMap(({ reply, scenario }): Reply[] =>
    reply
      ? [
          {
            status: reply.status,
            type: typeIn(reply.headers),
            body: parseOrText(reply.body),
            description: `As in ${scenario}.`,
          },
        ]
      : [],
  );
  const wrongBody = { error: { code: "invalid_request", message: "What is wrong with the body." } };
  const responses = responsesOf([
    { status: 400, type: "application/json", body: wrongBody, description: "The body is wrong." },
    ...replies,
  ]);
  const data = { type: "string", contentMediaType: "application/json", contentSchema: ref(events) };
  const stream = { "text/event-stream": { itemSchema: { type: "object", required: ["data"], properties: { data } } } };
  return {
    operationId: route.name,
    summary: SUMMARIES[route.name],
    requestBody: { required: true, content: { "application/json": { schema: ref(input) } } },
    responses: {
      ...responses,
      200: {
        description: "The run's events. README.md gives their order.",
        content: { ...Object(responses[200]).content, ...stream },
      },
    },
  };
}

/** The replies of a stub, with those of its sequences. */
export function repliesOf({ replies }: Stub): Reply[] {
  return replies.flatMap((outer) =>
    (outer.sequence ?? [{}]).map((inner, index) => {
      const { status = 200, json, text, headers = {} } = { ...outer, ...inner };
      const usual = json !== undefined ? "application/json" : text !== undefined ? "text/plain" : undefined;
      const when = [outer.if && `If ${JSON.stringify(outer.if)}.`, outer.sequence && `Call ${index + 1}.`].filter(
        Boolean,
      );
      return {
        status,
        type: usual && (typeIn(headers) ?? usual),
        body: json ?? text,
        description: when.join(" ") || "The usual reply.",
      };
    }),
  );
}

export function openApiOf(covered: Covered): string {
  const schemas = covered.routes.length > 0 ? agUiSchemas() : {};
  const paths: Record<string, Record<string, object>> = {};
  const add = (written: string, method: string, operation: object): void => {
    const { path, parameters } = template(written);
    paths[path] = {
      ...paths[path],
      [method.toLowerCase()]: { ...(parameters.length > 0 && { parameters }), ...operation },
    };
  };
  for (const stub of covered.stubs)
    add(stub.name.slice(stub.method.length + 1), stub.method, { responses: responsesOf(repliesOf(stub)) });
  for (const route of covered.routes) add(route.paths[0], "POST", routeOperation(route, covered, schemas));
  const info = { title: "The backend that this UI needs", version: "1", "x-generator": GENERATOR };
  return `${JSON.stringify({ openapi: "3.2.0", info, paths, components: { schemas } }, null, 2)}\n`;
}
