import type { JSX } from "preact";
import type { Catalogue, RunLine } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { Chat, UserMessage } from "../stream/chat.js";
import { Remarks } from "../stream/remarks.js";
import { Empty, OfferAnswer, PauseControls, Warnings } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import type { Exchange } from "./exchange.js";
import { lineOf } from "./journal-line.js";
import { Replies } from "./reply.js";
import type { Thread } from "./thread.js";

const SUGGESTED = ["weather", "approval", "wizard", "a2ui", "markdown", "error"];

/** Try it declares no tools of its own, and a tester could do nothing about that. */
const isForUiAuthor = (warning: string): boolean => /does not declare the tool/.test(warning);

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
  const state = last && stateOf(last, line?.status === "paused", pending.length > 0 || last.parsed.asksQuestion);
  const thenFocus = (action: () => void) => (): void => {
    action();
    onLeaveButton();
  };

  function show(exchange: Exchange, index: number): JSX.Element {
    const { id, sent, parsed, isOpen, remarks } = exchange;
    const run = lineOf(exchange, runs);
    const next = exchanges.slice(index + 1).find((later) => later.sent.route === "agent");
    const isLeftOpen = parsed.pending.length > 0 && next?.sent.kind === "prompt";
    const changesRoute = index > 0 && exchanges[index - 1]?.sent.route !== sent.route && sent.route === "agent";
    return (
      <div key={id} class="exchange">
        {index > 0 && sent.startsThread && <p class="divider">A new thread, on the {sent.route} route</p>}
        {changesRoute && !sent.startsThread && <p class="divider">Back in the thread on the agent route</p>}
        {sent.isRetry ? <p class="divider">Sent again</p> : <UserMessage text={sent.said} />}
        <Chat
          parsed={parsed}
          isOver={!isOpen}
          onAction={sent.route === "agent" ? (action) => thread.act(action) : undefined}
        />
        <Remarks remarks={remarks} />
        <Warnings texts={run?.warnings.filter((text) => !isForUiAuthor(text)) ?? []} problems={run?.problems ?? []} />
        {isLeftOpen && <p class="notice aborted">The next prompt left this unanswered: {parsed.pending[0]?.label}</p>}
        {run && exchange === last && !isOpen && (
          <small>
            <OfferAnswer run={run} />
          </small>
        )}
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
