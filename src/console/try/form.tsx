import type { JSX } from "preact";
import type { Catalogue } from "../../server/console-data.js";
import { linkTo } from "../client/address.js";
import { Switch } from "../widgets/parts.js";
import { copy } from "../widgets/toast.js";
import { curlOf } from "./setup.js";
import type { Thread } from "./thread.js";

const ROUTES = ["agent", "answer", "follow-up"] as const;

export function Form({ thread, faults }: { thread: Thread; faults: Catalogue["faults"] }): JSX.Element {
  const { setup } = thread;
  const link = linkTo("try", { ...setup });

  function send(event: Event): void {
    event.preventDefault();
    history.replaceState(null, "", link);
    thread.ask();
  }

  function addFault(menu: HTMLSelectElement): void {
    thread.change({ faults: `${setup.faults} ${menu.value}`.trim() });
    menu.value = "";
  }

  return (
    <form class="card setup" onSubmit={send}>
      <div class="row prompt">
        <textarea
          aria-label="Prompt"
          placeholder="Type a prompt, such as: What is the weather?"
          rows={1}
          required
          value={setup.prompt}
          onInput={({ currentTarget }) => thread.change({ prompt: currentTarget.value })}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
            event.preventDefault();
            event.currentTarget.form?.requestSubmit();
          }}
        />
        <button type="submit" class="primary">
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
          <select aria-label="Add a fault" onChange={({ currentTarget }) => addFault(currentTarget)}>
            <option value="">Add a fault</option>
            {faults.map((group) => (
              <optgroup key={group.title} label={group.title}>
                {group.faults.map(({ example, description }) => (
                  <option key={example} title={description}>
                    {example.slice(1)}
                  </option>
                ))}
              </optgroup>
            ))}
          </select>
        </div>
        <button type="button" class="end" onClick={() => copy(curlOf(thread.opening()))}>
          Copy as curl
        </button>
        <button type="button" onClick={() => copy(`${location.origin}${location.pathname}${link}`)}>
          Copy link
        </button>
      </div>
    </form>
  );
}
