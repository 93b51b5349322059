import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Catalogue, RunLine } from "../../server/console/data.js";
import { ConversationPane } from "./conversation.js";
import { Form } from "./form.js";
import { Inspector } from "./inspector.js";
import { isLinkUsed, markLinkAsUsed, setupOf } from "./setup.js";
import type { Thread } from "./thread.js";

interface TryProps {
  thread: Thread;
  params: URLSearchParams;
  catalogue: Catalogue;
  runs: RunLine[];
}

export function TryView({ thread, params, catalogue, runs }: TryProps): JSX.Element {
  const [, redraw] = useState({});
  const promptField = useRef<HTMLTextAreaElement>(null);
  thread.onChange = () => redraw({});
  thread.tools = catalogue.tools;
  // A link only fills in the form. Opening one must neither send nor erase anything.
  useLayoutEffect(() => {
    if (params.size === 0 || isLinkUsed()) return;
    markLinkAsUsed(location.hash);
    thread.change(setupOf(params), true);
  }, [params, thread]);

  return (
    <>
      <Form thread={thread} faults={catalogue.faults} runs={runs} promptField={promptField} />
      <div class="panes">
        <ConversationPane
          thread={thread}
          scenarios={catalogue.scenarios}
          runs={runs}
          onLeaveButton={() => promptField.current?.focus({ preventScroll: true })}
        />
        <Inspector thread={thread} />
      </div>
    </>
  );
}
