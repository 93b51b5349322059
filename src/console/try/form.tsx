import type { JSX, RefObject } from "preact";
import { NO_FOLLOW_UP_KEYWORD } from "../../core/routes/answer.js";
import type { Catalogue, RunLine } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { Switch } from "../widgets/parts.js";
import { copy, refuse } from "../widgets/toast.js";
import { FaultMenu } from "./fault-menu.js";
import { lineOf } from "./journal-line.js";
import { lastAnswer } from "./requests.js";
import { curlOf, markLinkAsUsed, type Setup } from "./setup.js";
import type { Thread } from "./thread.js";

const ROUTES = ["agent", "answer", "follow-up"] as const;
/** Safari ends a composition before the key event, which then has only this code to show for it. */
const COMPOSING = 229;

/** What Send will do on the chosen route. */
function hintOf({ setup, exchanges, isFollowUpRefused, leavesQuestion, pending }: Thread): string {
  const isDisabling = new RegExp(`\\b${NO_FOLLOW_UP_KEYWORD}\\b`, "i").test(`${setup.prompt} ${setup.faults}`);
  if (isDisabling && setup.route !== "answer") return `“${NO_FOLLOW_UP_KEYWORD}” works on the answer route only.`;
  if (leavesQuestion) return "This prompt begins a new thread, so that it is not taken for an answer to the question.";
  if (setup.route === "agent" && pending.length > 0) return "A prompt now leaves the waiting request unanswered.";
  if (setup.route === "agent") return "Each prompt goes on with the thread.";
  if (setup.route === "answer") return "Each question begins a thread. To go on, choose follow-up.";
  if (isFollowUpRefused) return "The last answer has switched follow-ups off.";
  return lastAnswer(exchanges) ? "This goes on from the last answer." : "There is no answer yet, so the id is made up.";
}

/** The form as it is, or else the run on show. A link holds one prompt, so it cannot bring back a later turn. */
function setupToShare({ setup, exchanges, inspected }: Thread, runs: RunLine[]): Setup | undefined {
  const shown = inspected ?? exchanges.at(-1);
  if (setup.prompt || !shown) return setup;
  const { route, said, path, kind, body } = shown.sent;
  const isFirst = route === "answer" || (Array.isArray(body.messages) && body.messages.length === 1);
  if (kind !== "prompt" || !isFirst) return undefined;
  // The journal knows what was applied to this run from elsewhere.
  const run = lineOf(shown, runs);
  const given = new URL(path, location.href).searchParams.get("faults") ?? "";
  const faults = run?.faults.filter((fault) => !said.includes(`#${fault}`)).join(" ") ?? given;
  return { route, prompt: run?.why.includes("next") ? `#${run.scenario} ${said}` : said, faults };
}

const NO_LINK = "This run depends on earlier turns, so no link can repeat it. Download its thread in Live runs.";

interface FormProps {
  runs: RunLine[];
  thread: Thread;
  faults: Catalogue["faults"];
  promptField: RefObject<HTMLTextAreaElement | null>;
}

export function Form({ thread, faults, runs, promptField }: FormProps): JSX.Element {
  const { setup, lastPrompt } = thread;

  function send(event: Event): void {
    event.preventDefault();
    markLinkAsUsed(linkTo("try", { ...setup }));
    thread.ask();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.isComposing || event.keyCode === COMPOSING || event.shiftKey) return;
    if (event.key === "Enter") {
      event.preventDefault();
      if (setup.prompt) send(event);
    } else if (event.key === "ArrowUp" && !setup.prompt && lastPrompt) {
      event.preventDefault();
      thread.change({ prompt: lastPrompt.said });
    }
  }

  function copyLink(): void {
    const shared = setupToShare(thread, runs);
    if (shared) void copy(`${location.origin}${location.pathname}${linkTo("try", { ...shared })}`);
    else refuse(NO_LINK);
  }

  function copyCurl(): void {
    const lastSent = (thread.inspected ?? thread.exchanges.at(-1))?.sent;
    void copy(curlOf(setup.prompt || !lastSent ? thread.draft : lastSent));
  }

  return (
    <form class="card setup" onSubmit={send}>
      <div class="row prompt">
        <textarea
          ref={promptField}
          aria-label="Prompt"
          aria-describedby="route-hint"
          placeholder={lastPrompt ? "Type a prompt, or ↑ for the last" : "Type a prompt, such as: weather"}
          rows={1}
          required
          value={setup.prompt}
          onInput={({ currentTarget }) => thread.change({ prompt: currentTarget.value })}
          onKeyDown={onKeyDown}
        />
        <button type="submit" class="primary" disabled={thread.isFollowUpRefused}>
          Send
        </button>
      </div>
      <div class="row">
        <Switch label="Route" options={ROUTES} value={setup.route} onChange={(route) => thread.change({ route })} />
        <div class="row faults">
          <input
            aria-label="Faults"
            placeholder="Faults, such as: slow drop=12"
            spellcheck={false}
            value={setup.faults}
            onInput={({ currentTarget }) => thread.change({ faults: currentTarget.value })}
          />
          <FaultMenu groups={faults} faults={setup.faults} onChange={(faults) => thread.change({ faults })} />
        </div>
        <button type="button" class="end" onClick={copyCurl}>
          Copy as curl
        </button>
        <button type="button" onClick={copyLink}>
          Copy link
        </button>
      </div>
      <small id="route-hint" aria-live="polite">
        {hintOf(thread)}
      </small>
    </form>
  );
}
