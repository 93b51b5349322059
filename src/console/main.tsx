import "./client/no-eval.js";
import { type JSX, render } from "preact";
import { useEffect } from "preact/hooks";
import type { Catalogue, Overview } from "../server/console/data.js";
import { CatalogueView } from "./catalogue/view.js";
import { useAddress, VIEWS } from "./client/address.js";
import { FAST_POLL, SLOW_POLL, usePolled } from "./client/api.js";
import { FixturesView } from "./fixtures/view.js";
import { NewAnswerView } from "./new-answer.js";
import { Notices } from "./notices.js";
import { RunsView } from "./runs/view.js";
import { Thread } from "./try/thread.js";
import { TryView } from "./try/view.js";
import { ignoreSecondClicks } from "./widgets/double-click.js";
import { keepFocusInPane } from "./widgets/keep-focus.js";
import { Toast } from "./widgets/toast.js";

/** The conversation is kept outside its view, so that a run goes on while another view is shown. */
const thread = new Thread();
thread.restore();
addEventListener("pagehide", () => thread.save());
ignoreSecondClicks();
keepFocusInPane();

function Console(): JSX.Element {
  const { view, params } = useAddress();
  const { data: overview, failure } = usePolled<Overview>("overview", FAST_POLL);
  const { data: catalogue } = usePolled<Catalogue>("catalogue", SLOW_POLL);
  useEffect(() => {
    document.title = `${VIEWS[view]} · agui-mock`;
  }, [view]);
  const count = overview ? overview.runs.length + overview.requests.length : 0;
  const paused = overview?.runs.filter(({ status }) => status === "paused").length ?? 0;
  const [tone, connection] = failure
    ? ["failed", failure.code ? "Refused" : "Reconnecting"]
    : overview
      ? ["finished", "Connected"]
      : ["aborted", "Connecting"];

  return (
    <>
      <header class="top">
        <span class="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M7 8h10M7 12h7M7 16h3" />
          </svg>
          agui-mock
        </span>
        <nav aria-label="Views">
          {Object.entries(VIEWS).map(([name, title]) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {title}
              {name === "runs" && count > 0 && (
                <span class={paused ? "badge paused" : "badge"}>{paused ? `${paused} paused` : count}</span>
              )}
            </a>
          ))}
        </nav>
        <span class="connection" role="status">
          <span class={`dot ${tone}`} />
          {connection}
        </span>
      </header>
      <main class={failure ? `${view} out-of-date` : view}>
        <h1 class="screen-reader-only">{VIEWS[view]}</h1>
        <Notices overview={overview} failure={failure} />
        {overview && catalogue && (
          <>
            {view === "catalogue" && <CatalogueView catalogue={catalogue} next={overview.next} />}
            {view === "try" && <TryView thread={thread} params={params} catalogue={catalogue} runs={overview.runs} />}
            {view === "runs" && <RunsView overview={overview} catalogue={catalogue} id={params.get("id")} />}
            {view === "new" && <NewAnswerView params={params} />}
            {view === "fixtures" && <FixturesView fixtures={catalogue.fixtures} name={params.get("name")} />}
          </>
        )}
        {/* A note goes when the view or the connection changes, because it is then out of date. */}
        <Toast key={`${view} ${connection}`} />
      </main>
    </>
  );
}

render(<Console />, document.body);
