import * as z from "zod";
import { fields } from "../data/validation.js";
import type { HttpReply } from "../routes/http.js";
import { escapeHtml } from "../text/encoding.js";
import type { StepKind } from "./context.js";
import type { Filler } from "./placeholders.js";

const STATUS = "a status from 200 to 599";
const WITHOUT_BODY = [204, 205, 304];

const HeaderName = z
  .string()
  .regex(/^[\w!#$%&'*+.^`|~-]+$/, "a header's name")
  .refine(
    (name) => !/^(content-length|transfer-encoding|connection)$/i.test(name),
    "a header that the mock does not set itself",
  );

/** An HTTP reply as a step or a stub gives it. */
export const WrittenReply = fields({
  status: z.int(STATUS).min(200, STATUS).max(599, STATUS).optional().describe("Default: 200."),
  json: z.unknown().optional().describe("A body, sent as JSON."),
  text: z.string().optional().describe("A body, sent as it is."),
  headers: z.record(HeaderName, z.union([z.string(), z.number(), z.boolean()], "a string")).optional(),
})
  .refine(({ json, text }) => json === undefined || text === undefined, 'a reply with "json" or "text", not both')
  .refine(
    ({ status = 200, json, text }) => !WITHOUT_BODY.includes(status) || (json === undefined && text === undefined),
    "a reply with no body, as its status demands",
  );

type WrittenReply = z.output<typeof WrittenReply>;

export const HttpStep = fields({ http: WrittenReply });

const percentEncoded = (text: string): string =>
  new URLSearchParams({ text }).toString().slice("text=".length).replaceAll("+", "%20");

/** How a value is escaped inside a text of this type. */
function escaperFor(type: string): (text: string) => string {
  if (/html|xml/i.test(type)) return escapeHtml;
  return /json|javascript/i.test(type) ? (text) => JSON.stringify(text).slice(1, -1) : String;
}

export function renderReply({ status = 200, json, text, headers = {} }: WrittenReply, fill: Filler): HttpReply {
  const type = json !== undefined ? "application/json" : text !== undefined && "text/plain";
  const all: Record<string, string> = {
    "x-content-type-options": "nosniff",
    ...(type && { "content-type": `${type}; charset=utf-8` }),
  };
  for (const [name, value] of Object.entries(headers)) {
    // In these headers a value is part of a URL or a cookie, where its own punctuation would change the meaning.
    const escapeValue = /^(location|content-location|link|set-cookie)$/i.test(name) ? percentEncoded : String;
    all[name.toLowerCase()] = fill.text(String(value), escapeValue).replace(/[^ -~]+/g, percentEncoded);
  }
  const body =
    json === undefined ? fill.text(text ?? "", escaperFor(all["content-type"] ?? "")) : JSON.stringify(fill.json(json));
  return { status, headers: all, body };
}

export const http: StepKind<z.output<typeof HttpStep>> = {
  name: "http",
  description: "As the first step to run: a reply with `status`, `headers` and `json` or `text`, in place of a stream.",
  schema: HttpStep,
  play(step, context) {
    context.ending = { kind: "http", reply: renderReply(step.http, context.fill) };
    return [];
  },
};
