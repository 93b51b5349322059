import type { JSX } from "preact";
import type { Catalogue, RunLine } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { Chat, UserMessage } from "../stream/chat.js";
import { Remarks } from "../stream/remarks.js";
import { Empty, PauseControls, Warnings } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import type { Exchange } from "./exchange.js";
import { Replies } from "./reply.js";
import type { Thread } from "./thread.js";

const SUGGESTED = ["weather", "approval", "wizard", "a2ui", "markdown", "error"];

/** The journal's line for an exchange. */
function lineOf({ sent, parsed, isOpen }: Exchange, runs: RunLine[]): RunLine | undefined {
  if (parsed.runId) return runs.findLast(({ runId }) => runId === parsed.runId);
  if (!isOpen) return undefined;
  // The answer routes give their run's id in the first event, so a run that is held before it is known by its prompt.
  return runs.findLast(
    ({ route, status, prompt }) =>
      route === sent.route && status === "paused" && prompt.split(/\s+/).every((word) => sent.said.includes(word)),
  );
}

/** How the latest exchange stands, as a colour and a word. */
function stateOf(last: Exchange, isPaused: boolean, isWaiting: boolean): { tone: string; label: string } {
  if (last.isOpen) return isPaused ? { tone: "paused", label: "Paused" } : { tone: "streaming", label: "Streaming" };
  if (last.parsed.terminal?.type === "RUN_ERROR") return { tone: "failed", label: "Failed" };
  return (
    last.remarks[0] ?? (isWaiting ? { tone: "paused", label: "Your turn" } : { tone: "finished", label: "Finished" })
  );
}

function Suggestions({ thread, scenarios }: { thread: Thread; scenarios: Catalogue["scenarios"] }): JSX.Element {
  const suggested = SUGGESTED.flatMap((wanted) => scenarios.filter(({ name }) => name === wanted));
  return (
    <Empty title="See what your UI will get">
      Send a prompt of your own, or one of these.
      <div class="row">
        {suggested.map(({ name, example }) => (
          <button
            key={name}
            type="button"
            onClick={() => {
              const { prompt: draft } = thread.setup;
              thread.change({ route: "agent", prompt: example });
              thread.ask();
              thread.change({ prompt: draft });
            }}
          >
            {example}
          </button>
        ))}
      </div>
      {thread.cleared.length > 0 && (
        <button type="button" onClick={() => thread.undoClear()}>
          Bring back the last conversation
        </button>
      )}
    </Empty>
  );
}

interface ConversationProps {
  thread: Thread;
  scenarios: Catalogue["scenarios"];
  runs: RunLine[];
  /** Called when a button removes itself, so that the keyboard's focus has somewhere to go. */
  onLeaveButton(): void;
}

export function ConversationPane({ thread, scenarios, runs, onLeaveButton }: ConversationProps): JSX.Element {
  const { exchanges, pending } = thread;
  const last = exchanges.at(-1);
  const line = last && lineOf(last, runs);
  const state = last && stateOf(last, line?.status === "paused", pending.length > 0);
  const thenFocus = (action: () => void) => (): void => {
    action();
    onLeaveButton();
  };

  function show(exchange: Exchange, index: number): JSX.Element {
    const { id, sent, parsed, isOpen, remarks } = exchange;
    return (
      <div key={id} class="exchange">
        {index > 0 && sent.startsThread && <p class="divider">A new thread, on the {sent.route} route</p>}
        {sent.isRetry ? <p class="divider">Sent again</p> : <UserMessage text={sent.said} />}
        <Chat
          parsed={parsed}
          isOver={!isOpen}
          onAction={sent.route === "agent" ? (action) => thread.act(action) : undefined}
        />
        <Remarks remarks={remarks} />
        <Warnings texts={lineOf(exchange, runs)?.warnings ?? []} />
      </div>
    );
  }

  return (
    <div class="card pane">
      <div class="bar conversation-bar">
        <div class="row">
          <h2>Conversation</h2>
          <span role="status">{state && <span class={`badge ${state.tone}`}>{state.label}</span>}</span>
          {line && (
            <a class="tag" href={linkTo("runs", { id: line.id })} title="Open in Live runs">
              {line.scenario}
            </a>
          )}
        </div>
        {/* Stop and New conversation each keep their place while hidden, so that neither comes up under a click meant for the other. */}
        <div class="row end">
          {last?.isOpen && line?.status === "paused" && <PauseControls id={line.id} />}
          <button type="button" class={last?.isOpen ? "" : "invisible"} onClick={thenFocus(() => thread.stop())}>
            Stop
          </button>
          <button
            type="button"
            class={last && !last.isOpen ? "" : "invisible"}
            onClick={thenFocus(() => thread.clear())}
          >
            New conversation
          </button>
        </div>
      </div>
      {last ? (
        <Scroll label="Conversation" follows jumpsFor={last.id}>
          {exchanges.map(show)}
          {last.hasFailed && (
            <button type="button" class="retry" onClick={thenFocus(() => thread.retry(last))}>
              Try again
            </button>
          )}
          {pending.length > 0 && (
            <Replies key={last.id} pending={pending} onDone={(answers) => thread.reply(answers)} />
          )}
        </Scroll>
      ) : (
        <Suggestions thread={thread} scenarios={scenarios} />
      )}
    </div>
  );
}
