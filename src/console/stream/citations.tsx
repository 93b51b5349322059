import type { JSX } from "preact";
import { isRecord } from "../../core/data/json.js";
import { link } from "./markdown.js";

/** The value of a `citations` event, as an answer widget lists it. */
export function Citations({ value }: { value: unknown }): JSX.Element | null {
  const all = isRecord(value) && Array.isArray(value.citations) ? value.citations.filter(isRecord) : [];
  if (all.length === 0) return null;
  return (
    <ol class="sources" aria-label="Sources">
      {all.map(({ title, clickUri, uri }, at) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a source holds no state
        <li key={at}>{link(String(clickUri ?? uri), String(title ?? uri))}</li>
      ))}
    </ol>
  );
}
