import * as z from "zod";
import { withDigits } from "../data/exact-json.js";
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

const HeaderValue = z.union(
  [z.string(), z.number(), z.boolean(), z.array(z.string())],
  "a string, or a list of strings",
);

export const REPLY_FIELDS = {
  status: z
    .preprocess(
      (given) => (/^\d{3}$/.test(String(given)) ? Number(given) : given),
      z.int(STATUS).min(200, STATUS).max(599, STATUS),
    )
    .optional()
    .describe("Default: 200."),
  json: z.unknown().optional().describe("A body, sent as JSON."),
  text: z.string().optional().describe("A body, sent as it is."),
  headers: z.record(HeaderName, HeaderValue).optional(),
};

/** An HTTP reply as a step or a stub gives it. */
type WrittenReply = z.output<z.ZodObject<typeof REPLY_FIELDS>>;

/** Refuses a reply whose fields contradict each other. */
export function consistent<Reply extends z.ZodType<WrittenReply>>(schema: Reply): Reply {
  return schema
    .refine(({ json, text }) => json === undefined || text === undefined, 'a reply with "json" or "text", not both')
    .refine(
      ({ status = 200, json, text }) => !WITHOUT_BODY.includes(status) || (json === undefined && text === undefined),
      "a reply with no body, as its status demands",
    );
}

export const HttpStep = fields({ http: consistent(fields(REPLY_FIELDS)) });

const percentEncoded = (text: string): string =>
  new URLSearchParams({ text }).toString().slice("text=".length).replaceAll("+", "%20");

const inJsonString = (text: string): string => JSON.stringify(text).slice(1, -1);

/** Escapes each value as the type of the text needs. */
function fillBody(text: string, type: string, fill: Filler): string {
  if (/html|xml/i.test(type)) return fill.text(text, escapeHtml);
  if (!/event-stream/i.test(type)) return fill.text(text, /json|javascript/i.test(type) ? inJsonString : String);
  const inFrame = (value: string): string => value.replace(/\r\n?|\n/g, "\ndata: ");
  return text.replace(/.+/g, (line) => fill.text(line, /"[^"]*\{\{/.test(line) ? inJsonString : inFrame));
}

function fillHeader(name: string, written: string, fill: Filler): string {
  // In these headers a value is part of a URL or a cookie, where its own punctuation would change the meaning.
  const escapeValue = /^(location|content-location|link|set-cookie)$/i.test(name) ? percentEncoded : String;
  // A placeholder at the start of a location is the URL itself.
  const [address = ""] = (/location$/i.test(name) && /^\{\{[^{}]*\}\}/.exec(written)) || [];
  const filled = fill.text(address) + fill.text(written.slice(address.length), escapeValue);
  return filled.replace(/[^ -~]+/g, percentEncoded);
}

export function renderReply({ status = 200, json, text, headers = {} }: WrittenReply, fill: Filler): HttpReply {
  const type = json !== undefined ? "application/json" : text !== undefined && "text/plain";
  const all: HttpReply["headers"] = {
    "x-content-type-options": "nosniff",
    ...(type && { "content-type": `${type}; charset=utf-8` }),
  };
  for (const [name, value] of Object.entries(headers)) {
    const filled = (one: unknown): string => fillHeader(name, String(one), fill);
    all[name.toLowerCase()] = Array.isArray(value) ? value.map(filled) : filled(value);
  }
  const body =
    json === undefined
      ? fillBody(text ?? "", String(all["content-type"]), fill)
      : withDigits(JSON.stringify(fill.json(json)));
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
