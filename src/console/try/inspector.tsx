import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Timeline } from "../stream/timeline.js";
import { Code, Empty, Switch } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import { copy } from "../widgets/toast.js";
import { curlOf } from "./setup.js";
import type { Thread } from "./thread.js";

const TABS = ["Events", "Raw frames", "Request"] as const;

/** What went over the wire in one exchange: the latest, until another is chosen. */
export function Inspector({ thread }: { thread: Thread }): JSX.Element {
  const [tab, setTab] = useState<(typeof TABS)[number]>("Events");
  const { exchanges, inspected } = thread;
  const index = inspected && exchanges.includes(inspected) ? exchanges.indexOf(inspected) : exchanges.length - 1;
  const exchange = exchanges[index];
  return (
    <div class="card pane">
      <div class="bar">
        <Switch label="Part of the run" options={TABS} value={tab} onChange={setTab} />
        {exchanges.length > 1 && (
          <select
            class="end"
            aria-label="Run"
            value={index}
            onChange={({ currentTarget }) => {
              thread.inspected = exchanges[Number(currentTarget.value)];
              thread.onChange();
            }}
          >
            {exchanges.map(({ id }, at) => (
              <option key={id} value={at}>
                Run {at + 1} of {exchanges.length}
              </option>
            ))}
          </select>
        )}
      </div>
      {!exchange && <Empty title="Nothing sent yet">Each event appears here as it arrives.</Empty>}
      {exchange && tab === "Events" && (
        <Timeline key={exchange.id} rows={exchange.parsed.rows} live={exchange.isOpen} />
      )}
      {exchange && tab === "Raw frames" && (
        <Scroll label="Raw frames" follows>
          <div class="raw">
            {exchange.raw.map((block, at) => (
              // biome-ignore lint/suspicious/noArrayIndexKey: blocks are only ever appended
              <pre key={at}>{block.replaceAll("\r", "␍")}</pre>
            ))}
          </div>
        </Scroll>
      )}
      {exchange && tab === "Request" && (
        <Scroll label="Request">
          <div class="row">
            <code>POST {exchange.sent.path}</code>
            <button type="button" class="end" onClick={() => copy(curlOf(exchange.sent))}>
              Copy this request as curl
            </button>
          </div>
          <Code value={exchange.sent.body} />
        </Scroll>
      )}
    </div>
  );
}
