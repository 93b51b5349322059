import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Catalogue, Overview } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { useKeptState } from "../client/kept-state.js";
import { Empty, Endpoints, filterByWords, Search } from "../widgets/parts.js";
import { List } from "../widgets/scroll.js";
import { sendControl } from "../widgets/toast.js";
import { RunDetail, type Tab } from "./detail.js";
import { type Line, linesOf, searchTextOf, showLine } from "./lines.js";
import { RequestDetail } from "./request.js";

/** Milliseconds for which new lines are held back after the pointer has moved, so that it clicks what it aimed at. */
const AIMING_TIME = 1000;

/** Gives the lines to show, and a function to call whenever the pointer moves over them. */
function useSteadyLines(lines: Line[]): [Line[], () => void] {
  const [held, setHeld] = useState<Set<string> | undefined>(undefined);
  const timer = useRef<number | undefined>(undefined);
  function hold(): void {
    setHeld(held ?? new Set(lines.map(({ id }) => id)));
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setHeld(undefined), AIMING_TIME);
  }
  return [held ? lines.filter(({ id }) => held.has(id)) : lines, hold];
}

/** The line to show when none is chosen: the newest run or refusal. A paused run stays until it is released. */
function followed(lines: Line[], shownId: string | undefined): Line | undefined {
  const paused = lines.find(({ id, tone }) => id === shownId && tone === "paused");
  return paused ?? lines.find(({ kind }) => kind !== "answered") ?? lines[0];
}

interface RunsProps {
  overview: Overview;
  catalogue: Catalogue;
  /** The chosen line. With null, the view follows the newest. */
  id: string | null;
}

export function RunsView({ overview, catalogue, id }: RunsProps): JSX.Element {
  const [query, setQuery] = useKeptState("runs filter", "");
  const [tab, setTab] = useState<Tab>("Events");
  const shownId = useRef<string | undefined>(undefined);
  const all = linesOf(overview);
  const [steady, holdNewLines] = useSteadyLines(all);
  const lines = filterByWords(steady, query, searchTextOf);
  const shown = id ? all.find((line) => line.id === id) : followed(lines, shownId.current);
  shownId.current = id ? undefined : shown?.id;
  const choose = (chosen = ""): void => location.replace(linkTo("runs", { id: chosen }));

  if (all.length === 0 && !id) {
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
    <div class="panes sided" onPointerMove={holdNewLines}>
      <div class="card pane">
        <div class="bar">
          <Search label="Filter runs" value={query} onInput={setQuery} />
          <button
            type="button"
            aria-pressed={!id}
            title="Always show the newest run"
            onClick={() => choose(id ? "" : shown?.id)}
          >
            Follow
          </button>
          <button
            type="button"
            title="Forget all but the runs that are still going"
            onClick={() => sendControl("DELETE", "/__mock/runs").then(() => choose())}
          >
            Clear
          </button>
        </div>
        {lines.length === 0 ? (
          <Empty title={query ? "No run matches" : "No runs"} />
        ) : (
          <List
            label="Runs"
            items={lines}
            height={60}
            chosen={lines.findIndex((line) => line.id === shown?.id)}
            idOf={(line) => line.id}
            onChoose={(line) => choose(line.id)}
            row={showLine}
          />
        )}
        {overview.dropped > 0 && <small class="foot">Earlier runs dropped to make room: {overview.dropped}</small>}
      </div>
      <section class="card pane" aria-label="The chosen run">
        {shown?.kind === "run" && (
          <RunDetail key={shown.id} id={shown.id} tab={tab} onTab={setTab} onKeep={() => choose(shown.id)} />
        )}
        {shown && shown.kind !== "run" && <RequestDetail key={shown.id} id={shown.id} />}
        {id && !shown && (
          <Empty title="This run is no longer in the journal">
            {overview.dropped > 0
              ? "It was dropped to make room for newer runs."
              : "It was cleared, or the mock restarted."}
            <button type="button" onClick={() => choose()}>
              Show the newest
            </button>
          </Empty>
        )}
      </section>
    </div>
  );
}
