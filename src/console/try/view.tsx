import { Fragment, type JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { parseOrText } from "../../core/data/json.js";
import type { Catalogue, RunLine } from "../../server/console-data.js";
import { linkTo } from "../client/address.js";
import { Chat, Said } from "../reading/chat.js";
import { Empty, Release } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import { Form } from "./form.js";
import { setupOf } from "./setup.js";
import type { Thread } from "./thread.js";
import { Wire } from "./wire.js";

const SUGGESTED = ["weather", "approval", "markdown", "error"];

function Reply({ thread }: { thread: Thread }): JSX.Element {
  const [other, setOther] = useState("");
  return (
    <form
      class="notice paused reply"
      onSubmit={(event) => {
        event.preventDefault();
        thread.reply(other, parseOrText(other));
      }}
    >
      <p>
        <strong>Waiting for you:</strong> {thread.waitsFor}
      </p>
      <button type="button" class="primary" onClick={() => thread.reply("Approve", { approved: true })}>
        Approve
      </button>
      <button type="button" onClick={() => thread.reply("Decline", { approved: false })}>
        Decline
      </button>
      <input
        aria-label="Another reply"
        placeholder="Or type JSON or text, then Enter"
        required
        value={other}
        onInput={({ currentTarget }) => setOther(currentTarget.value)}
      />
    </form>
  );
}

interface TryProps {
  thread: Thread;
  params: URLSearchParams;
  catalogue: Catalogue;
  runs: RunLine[];
}

export function TryView({ thread, params, catalogue, runs }: TryProps): JSX.Element {
  const [, redraw] = useState({});
  thread.onChange = () => redraw({});
  // A link fills in the form, and no more: opening one must not send anything.
  useLayoutEffect(() => {
    const setup = setupOf(params);
    if (params.size === 0 || JSON.stringify(setup) === JSON.stringify(thread.setup)) return;
    thread.change(setup);
    thread.clear();
  }, [params, thread]);

  const { exchanges } = thread;
  const last = exchanges.at(-1);
  const run = runs.findLast(({ runId }) => runId === last?.reading.runId);
  const suggested = SUGGESTED.flatMap((wanted) => catalogue.scenarios.filter(({ name }) => name === wanted));
  return (
    <>
      <Form thread={thread} faults={catalogue.faults} />
      <div class="panes">
        <div class="card pane">
          <div class="bar">
            <h2>Conversation</h2>
            {run && (
              <a class="tag" href={linkTo("runs", { id: run.id })} title="Open in Live runs">
                {run.scenario}
              </a>
            )}
            <span class="row end">
              {last?.open && run?.status === "paused" && <Release id={run.id} />}
              {last && (
                <button type="button" onClick={() => (last.open ? thread.stop() : thread.clear())}>
                  {last.open ? "Stop" : "New conversation"}
                </button>
              )}
            </span>
          </div>
          {last ? (
            <Scroll key={last.id} label="Conversation" follows>
              {exchanges.map(({ id, said, reading, open, trouble }) => (
                <Fragment key={id}>
                  <Said text={said} />
                  <Chat reading={reading} />
                  {open && (
                    <p class="step">
                      <span class={`dot ${run?.status ?? "streaming"}`} />
                      {run?.status === "paused" ? "Paused" : "Streaming"}
                    </p>
                  )}
                  {trouble && (
                    <p class="notice failed" role="alert">
                      {trouble}
                    </p>
                  )}
                </Fragment>
              ))}
              {thread.waitsFor && <Reply thread={thread} />}
            </Scroll>
          ) : (
            <Empty title="See what your UI will get">
              Send a prompt of your own, or one of these.
              <div class="row">
                {suggested.map(({ name, example }) => (
                  <button
                    key={name}
                    type="button"
                    onClick={() => {
                      thread.change({ route: "agent", prompt: example });
                      thread.ask();
                    }}
                  >
                    {example}
                  </button>
                ))}
              </div>
            </Empty>
          )}
        </div>
        <Wire exchanges={exchanges} />
      </div>
    </>
  );
}
