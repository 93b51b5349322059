import type { JSX } from "preact";
import { Chat } from "../reading/chat.js";
import { Timeline } from "../reading/timeline.js";
import { Code, Empty, Release, Switch, Tags } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import { isGoing, runPath, useRun } from "./follow.js";

const TABS = ["Events", "Conversation", "Request"] as const;
export type Tab = (typeof TABS)[number];

export function Detail({ id, tab, onTab }: { id: string; tab: Tab; onTab(tab: Tab): void }): JSX.Element {
  const { run, reading, gone } = useRun(id);
  if (gone) return <Empty title="This run is no longer in the journal">It was cleared, or the mock restarted.</Empty>;
  if (!run || !reading) return <Empty title="Loading" />;
  const { route, prompt, scenario, why, faults, status, ending, durationMs, warnings, truncated = [] } = run;
  const { mcpCalls = [] } = run;
  const notes = [...warnings, ...truncated];
  return (
    <>
      <div class="summary">
        <div class="row">
          <h2 dir="auto" title={prompt}>
            {prompt || `#${scenario}`}
          </h2>
          <span class="row end">
            {status === "paused" && <Release id={run.id} />}
            {!isGoing(run) && reading.rows.length > 0 && truncated.length === 0 && (
              <a class="button" href={`${runPath(run.id)}/recording`} download>
                Download recording
              </a>
            )}
          </span>
        </div>
        <dl>
          <div>
            <dt>Status</dt>
            <dd>
              <span class={`badge ${status}`}>{status}</span> {ending}
            </dd>
          </div>
          <div>
            <dt>Scenario</dt>
            <dd>{scenario}</dd>
          </div>
          <div>
            <dt>Chosen by</dt>
            <dd>{why}</dd>
          </div>
          <div>
            <dt>Faults</dt>
            <dd>{faults.length > 0 ? <Tags names={faults} /> : "none"}</dd>
          </div>
          <div>
            <dt>Route</dt>
            <dd>{route}</dd>
          </div>
          {durationMs !== undefined && (
            <div>
              <dt>Took</dt>
              <dd>{durationMs.toLocaleString("en")} ms</dd>
            </div>
          )}
          {mcpCalls.length > 0 && (
            <div>
              <dt>RunServices MCP calls</dt>
              <dd>{mcpCalls.map((call) => `${call.name} (${call.status})`).join(", ")}</dd>
            </div>
          )}
        </dl>
        {notes.map((note) => (
          <p key={note} class="notice paused">
            {note}
          </p>
        ))}
        <Switch label="Part of the run" options={TABS} value={tab} onChange={onTab} />
      </div>
      {tab === "Events" && <Timeline rows={reading.rows} live={isGoing(run)} />}
      {tab === "Conversation" && (
        <Scroll label="Conversation" follows>
          <Chat reading={reading} />
        </Scroll>
      )}
      {tab === "Request" && (
        <Scroll label="Request">
          <code>POST {run.path}</code>
          {run.request && <Code value={run.request} />}
          <h3>Headers</h3>
          <Code
            value={Object.entries(run.headers)
              .map(([name, value]) => `${name}: ${value}`)
              .join("\n")}
          />
        </Scroll>
      )}
    </>
  );
}
