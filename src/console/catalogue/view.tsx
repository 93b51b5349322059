import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Override } from "../../core/engine/choose.js";
import type { RouteName } from "../../core/routes/turn.js";
import { showPattern } from "../../core/text/patterns.js";
import type { Catalogue } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { Copyable, Empty, Endpoints, filterByWords, Prose, Search, Switch } from "../widgets/parts.js";
import { copy } from "../widgets/toast.js";
import { type Entry, sectionsOf, splitRoute } from "./entries.js";
import { isApplied, toggle } from "./next.js";

const KINDS = ["All", "Scenarios", "Keywords", "Faults", "Stubs", "Tools"] as const;

/** Why a kind may have nothing yet. */
const WHERE_FROM: Record<string, string> = {
  Stubs: 'Stubs come from a file with "routes" in your responses folder.',
  Tools: "The tools that your UI declares appear here once it has sent a run.",
};

/** `route` is the one that the search has named, if any. */
function Card({ entry, next, route }: { entry: Entry; next: Override; route?: RouteName }): JSX.Element {
  const { title, description, goodUi, text, keywords = [], pattern, routes, setup, override } = entry;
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
      {!goodUi && text !== title && (setup ? <q class="muted">{text}</q> : <code class="muted">{text}</code>)}
      {(keywords.length > 0 || pattern) && (
        <p class="row muted">
          {keywords.map((keyword) => (
            <Copyable key={keyword} text={keyword} />
          ))}
          {pattern && <code class="tag">{showPattern(pattern)}</code>}
          {routes && <small>on the {routes.join(" or ")} route</small>}
        </p>
      )}
      <div class="row actions">
        <button type="button" title={`Copy: ${text}`} onClick={() => copy(text)}>
          Copy
        </button>
        {override && (
          <button type="button" aria-pressed={isApplied(next, override)} onClick={() => toggle(next, override)}>
            Apply to next run
          </button>
        )}
        {setup && (
          <a class="end" href={linkTo("try", { ...setup, route: route ?? setup.route })}>
            Try it
          </a>
        )}
      </div>
    </article>
  );
}

export function CatalogueView({ catalogue, next }: { catalogue: Catalogue; next: Override }): JSX.Element {
  const [query, setQuery] = useState("");
  const [kind, setKind] = useState<(typeof KINDS)[number]>("All");
  const all = useMemo(() => sectionsOf(catalogue), [catalogue]);
  const { words, route } = splitRoute(query);
  const sections = all.flatMap((section) => {
    const wanted = section.entries
      .filter(({ keywords }) => kind === "All" || kind === section.kind || (kind === "Keywords" && keywords?.length))
      .filter(({ routes, setup }) => !route || (setup && (routes ?? [route]).includes(route)));
    const entries = filterByWords(wanted, words, ({ title, description, goodUi, text, keywords }) =>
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
        <Search label="Search the catalogue" value={query} onInput={setQuery} />
        <Switch label="Kind" options={KINDS} value={kind} onChange={setKind} />
      </div>
      {sections.map(({ title, entries }) => (
        <section key={title} aria-label={title}>
          <h2 class="heading">
            {title} <span class="badge">{entries.length}</span>
          </h2>
          <div class="cards">
            {entries.map((entry) => (
              <Card key={entry.title} entry={entry} next={next} route={route} />
            ))}
          </div>
        </section>
      ))}
      {sections.length === 0 && (
        <Empty title="Nothing matches">{(!query && WHERE_FROM[kind]) || "Try fewer words, or another kind."}</Empty>
      )}
    </>
  );
}
