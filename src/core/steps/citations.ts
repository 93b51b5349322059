import * as z from "zod";
import type { RunEvent } from "../protocol/events.js";
import { fingerprint } from "../text/ids.js";

const Citation = z
  .looseObject({ title: z.string("a title in quotes"), url: z.string().optional() })
  .refine(({ url, uri }) => url !== undefined || uri !== undefined, 'a source with a "title" and a "url"');

export const Citations = z.array(Citation, "a list of sources, each with a title and a url");

/** Fills in the fields without which the answer routes' client shows no source. */
export function citationsEvent(written: z.output<typeof Citations>): RunEvent {
  const citations = written.map(({ url, ...own }, index) => {
    const uri = own.uri ?? url;
    return {
      id: `citation-${index + 1}`,
      permanentid: fingerprint(`${uri} ${own.title}`),
      uri,
      clickUri: url ?? uri,
      ...own,
    };
  });
  return { type: "CUSTOM", name: "citations", value: { citations } };
}
