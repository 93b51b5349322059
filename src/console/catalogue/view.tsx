import { h, type JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Override } from "../../core/engine/choose.js";
import type { Catalogue } from "../../server/console-data.js";
import { linkTo } from "../client/address.js";
import { Copyable, Empty, Endpoints, found, Search, Switch } from "../widgets/parts.js";
import { copy } from "../widgets/toast.js";
import { type Entry, sectionsOf } from "./entries.js";
import { isApplied, toggle } from "./next.js";

const KINDS = ["All", "Scenarios", "Keywords", "Faults"] as const;

/** Descriptions mark code with backticks, and are otherwise plain text. */
function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((part, index) => (index % 2 ? h("code", null, part) : part))}</>;
}

function Card({ entry, next }: { entry: Entry; next: Override }): JSX.Element {
  const { title, description, goodUi, text, keywords = [], pattern, routes, setup, wish } = entry;
  return (
    <article class="card" aria-label={title}>
      <h3>{title}</h3>
      <p>
        <Prose text={description} />
      </p>
      {goodUi && (
        <p class="muted">
          <b>A good UI:</b> <Prose text={goodUi} />
        </p>
      )}
      {!goodUi && text !== title && <q class="muted">{text}</q>}
      {(keywords.length > 0 || pattern) && (
        <p class="row muted">
          {keywords.map((keyword) => (
            <Copyable key={keyword} text={keyword} />
          ))}
          {pattern && <code class="tag">/{pattern}/</code>}
          {routes && <small>on the {routes.join(" or ")} route</small>}
        </p>
      )}
      <div class="row actions">
        <button type="button" title={`Copy the text to type: ${text}`} onClick={() => copy(text)}>
          Copy
        </button>
        {wish && (
          <button type="button" aria-pressed={isApplied(next, wish)} onClick={() => toggle(next, wish)}>
            Apply to next run
          </button>
        )}
        <a class="end" href={linkTo("try", { ...setup })}>
          Try it
        </a>
      </div>
    </article>
  );
}

export function CatalogueView({ catalogue, next }: { catalogue: Catalogue; next: Override }): JSX.Element {
  const [query, setQuery] = useState("");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("All");
  const all = useMemo(() => sectionsOf(catalogue), [catalogue]);
  const sections = all.flatMap((section) => {
    const wanted = section.entries.filter(
      ({ keywords }) => kind === "All" || kind === section.kind || (kind === "Keywords" && keywords?.length),
    );
    const entries = found(wanted, query, ({ title, description, goodUi, text, keywords }) =>
      [section.title, `#${title}`, description, goodUi, text, keywords].join(" "),
    );
    return entries.length > 0 ? [{ ...section, entries }] : [];
  });

  return (
    <>
      <div class="intro">
        <div>
          <h2>What this mock can do</h2>
          <p class="muted">
            Point your UI at <Copyable text={location.origin} />. Then type a keyword or a <code>#trigger</code> in its
            chat, or apply one from here to its next run.
            {catalogue.isLive && <b> A prompt without a scenario's #name may go to a real backend or model.</b>}
          </p>
        </div>
        <Endpoints routes={catalogue.routes} />
      </div>
      <div class="row filters">
        <Search label="Search scenarios, keywords and faults" value={query} onInput={setQuery} />
        <Switch label="Kind" options={KINDS} value={kind} onChange={setKind} />
      </div>
      {sections.map(({ title, entries }) => (
        <section key={title} aria-label={title}>
          <h2 class="heading">
            {title} <span class="badge">{entries.length}</span>
          </h2>
          <div class="cards">
            {entries.map((entry) => (
              <Card key={entry.title} entry={entry} next={next} />
            ))}
          </div>
        </section>
      ))}
      {sections.length === 0 && <Empty title="Nothing matches">Try fewer words, or another kind.</Empty>}
    </>
  );
}
