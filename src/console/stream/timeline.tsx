import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Code, Empty, filterByWords, Search } from "../widgets/parts.js";
import { List, Scroll } from "../widgets/scroll.js";
import type { Row } from "./parsed-run.js";

const SUMMARY_FIELDS = [
  "delta",
  "toolCallName",
  "stepName",
  "activityType",
  "name",
  "message",
  "content",
  "snapshot",
  "outcome",
  "result",
  "data",
];

/** The one field that says most about an event. */
function summaryOf({ data }: Row): string {
  const field = SUMMARY_FIELDS.find((name) => data[name] !== undefined);
  const value = field ? data[field] : "";
  // A delta is quoted, so that its spaces show.
  return (typeof value === "string" && field !== "delta" ? value : JSON.stringify(value)).slice(0, 200);
}

export function Timeline({ rows, live }: { rows: Row[]; live: boolean }): JSX.Element {
  const [query, setQuery] = useState("");
  const [chosen, setChosen] = useState<Row | undefined>(undefined);
  const [onlyBroken, setOnlyBroken] = useState(false);
  // The first value is kept, because a run's last events arrive when `live` is already false.
  const [wasLive] = useState(live);
  const broken = rows.filter(({ problems }) => problems.length > 0);
  const items = filterByWords(onlyBroken ? broken : rows, query, (row) => `${row.type} ${summaryOf(row)}`);
  return (
    <>
      <div class="bar">
        <Search label="Filter events" value={query} onInput={setQuery} />
        {broken.length > 0 && (
          <button
            type="button"
            class="failed"
            aria-pressed={onlyBroken}
            onClick={() => {
              setOnlyBroken(!onlyBroken);
              setChosen(broken[0]);
            }}
          >
            {broken.length} illegal
          </button>
        )}
        <small>{rows.length === 1 ? "1 event" : `${rows.length.toLocaleString("en")} events`}</small>
      </div>
      {items.length === 0 ? (
        <Empty title={rows.length > 0 ? "No event matches" : live ? "Waiting for the first event" : "No events"} />
      ) : (
        <List
          label="Events"
          items={items}
          height={28}
          chosen={chosen ? items.indexOf(chosen) : -1}
          follows={wasLive && !chosen}
          onChoose={setChosen}
          row={(row) => (
            <div class={row.problems.length > 0 || row.type.endsWith("_ERROR") ? "event failed" : "event"}>
              <small>{row.number}</small>
              <small>{row.time !== undefined && `${(row.time / 1000).toFixed(2)}s`}</small>
              <b data-family={row.type.split("_")[0]}>{row.type}</b>
              <span>{row.problems[0]?.message ?? summaryOf(row)}</span>
            </div>
          )}
        />
      )}
      {chosen && (
        <div class="drawer">
          <div class="bar">
            <strong>Event {chosen.number}</strong>
            <button type="button" class="end" onClick={() => setChosen(undefined)}>
              Close
            </button>
          </div>
          <Scroll label="The chosen event">
            {chosen.problems.map(({ message }) => (
              <p key={message} class="notice failed">
                {message}
              </p>
            ))}
            <Code value={chosen.data} />
          </Scroll>
        </div>
      )}
    </>
  );
}
