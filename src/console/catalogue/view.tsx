import type { JSX } from "preact";
import { useLayoutEffect, useMemo } from "preact/hooks";
import type { Override } from "../../core/engine/choose.js";
import { ROUTE_NAMES } from "../../core/routes/turn.js";
import { showPattern } from "../../core/text/patterns.js";
import type { Catalogue } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { useKeptState } from "../client/kept-state.js";
import { Copyable, Empty, Endpoints, filterByWords, Prose, Search, Switch } from "../widgets/parts.js";
import { copy } from "../widgets/toast.js";
import { type Entry, entryOn, sectionsOf, splitRoute } from "./entries.js";
import { isApplied, toggle } from "./next.js";

const KINDS = ["All", "Scenarios", "Keywords", "Faults", "Stubs", "Threads", "Tools"] as const;
const ROUTES = ["Any route", ...ROUTE_NAMES] as const;

let scrolled = 0;

/** Puts the page back where it was when the catalogue was left. */
function useKeptScroll(): void {
  useLayoutEffect(() => {
    scrollTo(0, scrolled);
    // Another view is shorter, and the scroll that it causes is not the reader's.
    const note = (): void => {
      if (document.querySelector("main.catalogue")) scrolled = scrollY;
    };
    addEventListener("scroll", note);
    return () => removeEventListener("scroll", note);
  }, []);
}

/** Why a kind may have nothing yet. */
const WHERE_FROM: Record<string, string> = {
  Stubs: 'Stubs come from a file with "routes" in your responses folder.',
  Threads: 'Threads come from a file with "threads" in your responses folder.',
  Tools: "The tools that your UI declares appear here once it has sent a run.",
};

function Card({ entry, next }: { entry: Entry; next: Override }): JSX.Element {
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
          <a class="end" href={linkTo("try", { ...setup })}>
            Try it
          </a>
        )}
      </div>
    </article>
  );
}

export function CatalogueView({ catalogue, next }: { catalogue: Catalogue; next: Override }): JSX.Element {
  const [query, setQuery] = useKeptState("catalogue search", "");
  const [kind, setKind] = useKeptState<(typeof KINDS)[number]>("catalogue kind", "All");
  const [chosenRoute, setRoute] = useKeptState<(typeof ROUTES)[number]>("catalogue route", "Any route");
  useKeptScroll();
  const all = useMemo(() => sectionsOf(catalogue), [catalogue]);
  const { words, route = ROUTE_NAMES.find((name) => name === chosenRoute) } = splitRoute(query);
  const sections = all.flatMap((section) => {
    const wanted = section.entries
      .filter(({ keywords }) => kind === "All" || kind === section.kind || (kind === "Keywords" && keywords?.length))
      .flatMap((entry) => (route ? (entryOn(route, entry) ?? []) : entry));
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
            {catalogue.isLive && (
              <b> A prompt without a scenario's #name may go to {catalogue.upstream ?? "a real backend or model"}.</b>
            )}
          </p>
        </div>
        <Endpoints routes={catalogue.routes} />
      </div>
      <div class="row filters">
        <Search label="Search the catalogue" value={query} onInput={setQuery} />
        <Switch label="Kind" options={KINDS} value={kind} onChange={setKind} />
        <Switch label="Route" options={ROUTES} value={chosenRoute} onChange={setRoute} />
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
      {sections.length === 0 && (
        <Empty title="Nothing matches">
          {(!query && WHERE_FROM[kind]) || "Try fewer words, or another kind or route."}
        </Empty>
      )}
    </>
  );
}
