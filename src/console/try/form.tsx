import type { JSX, RefObject } from "preact";
import type { Catalogue } from "../../server/console/data.js";
import { linkTo } from "../client/address.js";
import { Switch } from "../widgets/parts.js";
import { copy } from "../widgets/toast.js";
import { FaultMenu } from "./fault-menu.js";
import { lastAnswer } from "./requests.js";
import { curlOf, markLinkAsUsed, type Setup } from "./setup.js";
import type { Thread } from "./thread.js";

const ROUTES = ["agent", "answer", "follow-up"] as const;
/** Safari ends a composition before the key event, which then has only this code to show for it. */
const COMPOSING = 229;

/** What Send will do on the chosen route. */
function hintOf({ setup, exchanges, isFollowUpRefused }: Thread): string {
  if (setup.route === "agent") return "Each prompt goes on with the thread.";
  if (setup.route === "answer") return "Each question begins a thread. To go on, choose follow-up.";
  if (isFollowUpRefused) return "The last answer has switched follow-ups off.";
  return lastAnswer(exchanges) ? "This goes on from the last answer." : "There is no answer yet, so the id is made up.";
}

/** The form as it is, or as it was last sent if its prompt is empty. */
function setupToShare({ setup, lastPrompt }: Thread): Setup {
  if (setup.prompt || !lastPrompt) return setup;
  const faults = new URL(lastPrompt.path, location.href).searchParams.get("faults") ?? "";
  return { route: lastPrompt.route, prompt: lastPrompt.said, faults };
}

interface FormProps {
  thread: Thread;
  faults: Catalogue["faults"];
  promptField: RefObject<HTMLTextAreaElement | null>;
}

export function Form({ thread, faults, promptField }: FormProps): JSX.Element {
  const { setup, lastPrompt } = thread;
  const link = linkTo("try", { ...setupToShare(thread) });

  function send(event: Event): void {
    event.preventDefault();
    markLinkAsUsed(link);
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

  function copyCurl(): void {
    const lastSent = thread.exchanges.at(-1)?.sent;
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
        <button type="button" onClick={() => copy(`${location.origin}${location.pathname}${link}`)}>
          Copy link
        </button>
      </div>
      <small id="route-hint" aria-live="polite">
        {hintOf(thread)}
      </small>
    </form>
  );
}
