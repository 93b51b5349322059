import { type ComponentChildren, h, type JSX } from "preact";
import { useId } from "preact/hooks";
import type { Catalogue, RunLine } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { copy, sendControl } from "./toast.js";

/** The most characters that a block shows, because a browser takes seconds to lay out a few megabytes. */
const MOST_SHOWN = 100_000;

/** A choice among a few options. These are radio buttons, so the arrow keys work. */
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
      <span class="screen-reader-only">Copy </span>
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

/** The items whose text has every word of the query. A plural also finds its singular. */
export function filterByWords<T>(items: T[], query: string, textOf: (item: T) => string): T[] {
  const words = query
    .toLowerCase()
    .split(/\s+/)
    .filter(Boolean)
    .map((word) => word.replace(/(?<=^[a-z]{3,})s$/, ""));
  if (words.length === 0) return items;
  return items.filter((item) => {
    const text = textOf(item).toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export function PauseControls({ id }: { id: string }): JSX.Element {
  return (
    <>
      <button type="button" data-repeats onClick={() => sendControl("POST", `/__mock/runs/${id}/step`)}>
        Step
      </button>
      <button type="button" class="primary" onClick={() => sendControl("POST", `/__mock/runs/${id}/resume`)}>
        Resume
      </button>
    </>
  );
}

/** Sentences that a tester should not miss, such as a run's warnings. */
export function Warnings({ texts, problems }: { texts: string[]; problems: RunLine["problems"] }): JSX.Element {
  const severities = new Map(problems.map(({ message, severity }) => [message, severity]));
  const openings = {
    error: "This request would go wrong on a real backend.",
    warning: "This request may go wrong on a real backend.",
  };
  return (
    <>
      {[...new Set(texts)].map((text) => {
        const severity = severities.get(text);
        return (
          <p key={text} class={severity === "error" ? "notice failed" : "notice paused"}>
            {severity && <strong>{openings[severity]}</strong>} <span>{text}</span>
          </p>
        );
      })}
    </>
  );
}

/** For a run that fell to the default: a link to the form for an answer of its own. */
export function OfferAnswer({ run }: { run: Pick<RunLine, "why" | "prompt" | "route"> }): JSX.Element | null {
  if (!run.why.startsWith("no keyword") || !run.prompt) return null;
  return <a href={linkTo("new", { prompt: run.prompt, route: run.route })}>Write an answer for this prompt</a>;
}

/** Descriptions mark code with backticks, and are otherwise plain text. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", null, part) : part))}</>;
}

export function Endpoints({ routes }: Pick<Catalogue, "routes">): JSX.Element {
  return (
    <ul class="endpoints" aria-label="Routes">
      {routes.map(({ name, path }) => (
        <li key={name}>
          <Copyable text={location.origin + path}>POST {path}</Copyable>
        </li>
      ))}
      <li>
        <Copyable text={`${location.origin}/api/copilotkit`}>runtimeUrl /api/copilotkit</Copyable>
      </li>
    </ul>
  );
}
