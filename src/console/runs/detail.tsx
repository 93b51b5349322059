import type { Tool } from "@ag-ui/core";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { UPSTREAM } from "../../core/engine/run.js";
import { toolsIn } from "../../server/console/declared-tools.js";
import { Chat } from "../stream/chat.js";
import { Remarks, remarksOn } from "../stream/remarks.js";
import { Timeline } from "../stream/timeline.js";
import { Copyable, Empty, OfferAnswer, PauseControls, Prose, Switch, Tags, Warnings } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import { Download } from "./download.js";
import { REPLIES } from "./lines.js";
import { addressOf, Fact, RequestText } from "./request.js";
import { isGoing, runPath, useRun } from "./use-run.js";

const TABS = ["Events", "Conversation", "Request", "Tools"] as const;
export type Tab = (typeof TABS)[number];

function DeclaredTools({ tools }: { tools: Tool[] }): JSX.Element {
  if (tools.length === 0) return <Empty title="This request declares no tools" />;
  return (
    <Scroll label="Tools">
      <p class="muted">
        Type one of these in your UI, and the mock calls that tool with arguments that fit its schema.
      </p>
      {tools.map(({ name, description }) => (
        <p key={name}>
          <Copyable text={`#tool=${name}`} /> {description}
        </p>
      ))}
    </Scroll>
  );
}

interface DetailProps {
  id: string;
  tab: Tab;
  onTab(tab: Tab): void;
  /** Called when the tester has something to read here, which a newer run must not replace. */
  onKeep(): void;
}

export function RunDetail({ id, tab, onTab, onKeep }: DetailProps): JSX.Element {
  const { run, parsed } = useRun(id);
  const [downloadNotes, setDownloadNotes] = useState<string[]>([]);
  if (!run || !parsed) return <Empty title="Loading" />;
  const { route, prompt, scenario, why, faults, status, ending, durationMs, warnings } = run;
  const { mcpCalls = [], truncated = [] } = run;
  const remarks = remarksOn(parsed);
  const allWarnings = [...warnings, ...truncated];
  const canDownload = !isGoing(run) && truncated.length === 0;
  const onSaved = (notes: string[]): void => {
    setDownloadNotes(notes);
    onKeep();
  };
  return (
    <>
      <div class="summary">
        <div class="row title">
          <h2 dir="auto" title={prompt}>
            {prompt || `#${scenario}`}
          </h2>
          <span class="row end">
            {status === "paused" && <PauseControls id={run.id} />}
            {/* The link keeps its place while hidden, so that it does not come up under a click meant for Resume. */}
            <span class={canDownload ? "row" : "row invisible"}>
              <Download label="Download recording" path={`${runPath(run.id)}/recording`} onSaved={onSaved} />
              <Download label="Download thread" path={`${runPath(run.id)}/thread`} onSaved={onSaved} />
            </span>
          </span>
        </div>
        <dl>
          <Fact name="Status">
            <span class={`badge ${status}`}>{status}</span> {ending}
          </Fact>
          {scenario === UPSTREAM ? (
            <Fact name="Answered by">the upstream</Fact>
          ) : (
            <Fact name="Scenario">
              {scenario} <OfferAnswer run={run} />
            </Fact>
          )}
          {run.replyKind && <Fact name="Brings">{REPLIES[run.replyKind]}</Fact>}
          <Fact name="Chosen by">{why}</Fact>
          <Fact name="Faults">{faults.length > 0 ? <Tags names={faults} /> : "none"}</Fact>
          <Fact name="Route">{route}</Fact>
          <Fact name="Thread">
            <Copyable text={run.threadId} />
          </Fact>
          {durationMs !== undefined && <Fact name="Took">{durationMs.toLocaleString("en")} ms</Fact>}
          {mcpCalls.length > 0 && (
            <Fact name="MCP calls">{mcpCalls.map((call) => `${call.name} (${call.status})`).join(", ")}</Fact>
          )}
        </dl>
        <div class="notes" role="status">
          {downloadNotes.length + remarks.length + allWarnings.length > 0 && (
            <Scroll label="Notes">
              {downloadNotes.length > 0 && (
                <p class="notice finished">
                  <span>
                    <Prose text={downloadNotes.join(" ")} />
                  </span>
                </p>
              )}
              <Remarks remarks={remarks} />
              <Warnings texts={allWarnings} problems={run.problems} />
            </Scroll>
          )}
        </div>
        <Switch label="Part of the run" options={TABS} value={tab} onChange={onTab} />
      </div>
      {tab === "Events" && <Timeline rows={parsed.rows} live={isGoing(run)} />}
      {tab === "Conversation" && (
        <Scroll label="Conversation" follows>
          <Chat parsed={parsed} isOver={!isGoing(run)} />
        </Scroll>
      )}
      {tab === "Request" && <RequestText line={`POST ${addressOf(run)}`} body={run.request} headers={run.headers} />}
      {tab === "Tools" && <DeclaredTools tools={toolsIn(run.request)} />}
    </>
  );
}
