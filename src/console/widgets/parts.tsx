import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";
import type { Catalogue } from "../../server/console-data.js";
import { act, copy } from "./toast.js";

/** In characters. A browser takes seconds to lay out a few megabytes. */
const MOST_SHOWN = 100_000;

/** One of a few choices. They are radio buttons, which brings the arrow keys. */
export function Switch<T extends string>(props: {
  label: string;
  options: readonly T[];
  value: T;
  onChange(value: NoInfer<T>): void;
}): JSX.Element {
  const name = useId();
  return (
    <div class="switch" role="radiogroup" aria-label={props.label}>
      {props.options.map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === props.value} onChange={() => props.onChange(option)} />
          {option}
        </label>
      ))}
    </div>
  );
}

/** Text as it is, and anything else as JSON. */
export function Code({ value }: { value: unknown }): JSX.Element {
  const text = typeof value === "string" ? value : (JSON.stringify(value, null, 2) ?? "");
  return (
    <pre>
      {text.slice(0, MOST_SHOWN)}
      {text.length > MOST_SHOWN && (
        <button type="button" onClick={() => copy(text)}>
          Copy all {text.length.toLocaleString("en")} characters
        </button>
      )}
    </pre>
  );
}

export function Tags({ names }: { names: string[] }): JSX.Element {
  return (
    <span class="row">
      {names.map((name) => (
        <code key={name} class="tag">
          #{name}
        </code>
      ))}
    </span>
  );
}

export function Copyable({ text, children }: { text: string; children?: ComponentChildren }): JSX.Element {
  return (
    <button type="button" class="tag" title="Copy" onClick={() => copy(text)}>
      <span class="unseen">Copy </span>
      {children ?? text}
    </button>
  );
}

export function Empty({ title, children }: { title: string; children?: ComponentChildren }): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      {children}
    </div>
  );
}

export function Search(props: { label: string; value: string; onInput(value: string): void }): JSX.Element {
  return (
    <input
      type="search"
      aria-label={props.label}
      placeholder={props.label}
      value={props.value}
      onInput={({ currentTarget }) => props.onInput(currentTarget.value)}
    />
  );
}

/** The items whose text has every word of the query. */
export function found<T>(items: T[], query: string, textOf: (item: T) => string): T[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function Release({ id }: { id: string }): JSX.Element {
  return (
    <>
      <button type="button" onClick={() => act("POST", `/__mock/runs/${id}/step`)}>
        Step
      </button>
      <button type="button" class="primary" onClick={() => act("POST", `/__mock/runs/${id}/resume`)}>
        Resume
      </button>
    </>
  );
}

export function Endpoints({ routes }: Pick<Catalogue, "routes">): JSX.Element {
  return (
    <ul class="endpoints" aria-label="Routes">
      {routes.map(({ name, path }) => (
        <li key={name}>
          <Copyable text={location.origin + path}>POST {path}</Copyable>
        </li>
      ))}
    </ul>
  );
}
