import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Catalogue, Overview, RunLine } from "../../server/console-data.js";
import { linkTo } from "../client/address.js";
import { Empty, Endpoints, found, Search } from "../widgets/parts.js";
import { List } from "../widgets/scroll.js";
import { act } from "../widgets/toast.js";
import { Detail, type Tab } from "./detail.js";

function line({ prompt, scenario, faults, route, status, startedAt }: RunLine): JSX.Element {
  return (
    <div class="line">
      <b>{prompt || `#${scenario}`}</b>
      <span class={`badge ${status}`}>{status}</span>
      <small>{[route, scenario, ...faults.map((fault) => `#${fault}`)].join(" · ")}</small>
      <small>{new Date(startedAt).toTimeString().slice(0, 8)}</small>
    </div>
  );
}

interface RunsProps {
  overview: Overview;
  catalogue: Catalogue;
  /** Null follows the newest. */
  id: string | null;
}

export function RunsView({ overview, catalogue, id }: RunsProps): JSX.Element {
  const [query, setQuery] = useState("");
  const [tab, setTab] = useState<Tab>("Events");
  const runs = found(overview.runs.toReversed(), query, ({ prompt, scenario, faults, route, status }) =>
    [prompt, scenario, route, status, ...faults.map((fault) => `#${fault}`)].join(" "),
  );
  const shown = id ?? runs[0]?.id;
  const choose = (chosen = ""): void => location.replace(linkTo("runs", { id: chosen }));

  if (overview.runs.length === 0 && !id) {
    return (
      <div class="card pane">
        <Empty title="Waiting for your UI">
          Its requests to {location.origin} appear here as they happen.
          <Endpoints routes={catalogue.routes} />
          <a href={linkTo("try")}>Or send one from Try it</a>
        </Empty>
      </div>
    );
  }
  return (
    <div class="panes sided">
      <div class="card pane">
        <div class="bar">
          <Search label="Filter runs" value={query} onInput={setQuery} />
          <button
            type="button"
            aria-pressed={!id}
            title="Always show the newest run"
            onClick={() => choose(id ? "" : shown)}
          >
            Follow
          </button>
          <button
            type="button"
            title="Forget the runs that are over"
            onClick={() => act("DELETE", "/__mock/runs").then(() => choose())}
          >
            Clear
          </button>
        </div>
        {runs.length === 0 ? (
          <Empty title="No run matches" />
        ) : (
          <List
            label="Runs"
            items={runs}
            height={60}
            chosen={runs.findIndex((run) => run.id === shown)}
            onChoose={(run) => choose(run.id)}
            row={line}
          />
        )}
        {overview.dropped > 0 && <small class="foot">Earlier runs dropped to make room: {overview.dropped}</small>}
      </div>
      <section class="card pane" aria-label="The chosen run">
        {shown && <Detail key={shown} id={shown} tab={tab} onTab={setTab} />}
      </section>
    </div>
  );
}
