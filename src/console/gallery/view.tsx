import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Catalogue, FixturePreview } from "../../server/console-data.js";
import { linkTo } from "../client/address.js";
import { SLOW_POLL, usePolled } from "../client/api.js";
import { Code, Empty } from "../widgets/parts.js";
import { List, Scroll } from "../widgets/scroll.js";
import { type Appearance, resourceOf } from "./host.js";
import { Preview } from "./preview.js";

/** The kinds of fixture, in the order in which the list shows them. */
const TYPES = { app: "MCP App", html: "HTML", "remote-dom": "Remote DOM", url: "URL", none: "No UI" };

/** What is shown of a fixture that has no frame here. */
function textViewOf(preview: FixturePreview): { title: string; value: unknown } {
  const { type, result, source } = preview;
  if (result.isError || !type) return { title: "Result", value: result };
  if (type === "url") return { title: "Address", value: resourceOf(preview).text ?? result };
  return { title: "Source", value: source };
}

function FixturePane({
  name,
  appearance,
  onAppearance,
}: {
  name: string;
  appearance: Appearance;
  onAppearance(change: Partial<Appearance>): void;
}): JSX.Element {
  const { data: preview, failure } = usePolled<FixturePreview>(`fixtures/${encodeURIComponent(name)}`, SLOW_POLL);
  // A fixture that has been saved again gets a new frame.
  const version = useMemo(() => JSON.stringify(preview), [preview]);
  if (!preview) return <Empty title={failure ? "This fixture cannot be shown" : "Loading"}>{failure?.message}</Empty>;
  const { type, result, description } = preview;
  const textView = textViewOf(preview);
  return (
    <>
      <div class="summary">
        <h2>
          {preview.name} <span class="badge">{TYPES[type ?? "none"]}</span>
        </h2>
        <p class="muted">{description}</p>
      </div>
      {(type === "app" || type === "html") && !result.isError ? (
        <Preview key={version} preview={preview} appearance={appearance} onAppearance={onAppearance} />
      ) : (
        <Scroll label={textView.title}>
          <h3>{textView.title}</h3>
          <Code value={textView.value} />
        </Scroll>
      )}
    </>
  );
}

export function GalleryView({ fixtures, name }: Pick<Catalogue, "fixtures"> & { name: string | null }): JSX.Element {
  const theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  const [appearance, setAppearance] = useState<Appearance>({ theme, displayMode: "inline" });
  const sorted = Object.keys(TYPES).flatMap((wanted) => fixtures.filter(({ type = "none" }) => type === wanted));
  const shown = name ?? sorted[0]?.name;
  return (
    <div class="panes sided">
      <div class="card pane">
        <List
          label="Fixtures"
          items={sorted}
          height={36}
          chosen={sorted.findIndex((fixture) => fixture.name === shown)}
          onChoose={(fixture) => location.replace(linkTo("fixtures", { name: fixture.name }))}
          row={(fixture) => (
            <div class="line">
              <span>{fixture.name}</span>
              <small>{TYPES[fixture.type ?? "none"]}</small>
            </div>
          )}
        />
      </div>
      <section class="card pane" aria-label="The chosen fixture">
        {shown && (
          <FixturePane
            key={shown}
            name={shown}
            appearance={appearance}
            onAppearance={(change) => setAppearance((was) => ({ ...was, ...change }))}
          />
        )}
      </section>
    </div>
  );
}
