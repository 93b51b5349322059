import { CopilotChat, useDefaultRenderTool, useHumanInTheLoop, useInterrupt } from "@copilotkit/react-core/v2";
import { z } from "zod";
import { RunError } from "./run-error";

/** `/?stock` shows the chat as CopilotKit ships it, which says nothing when a run fails. */
const IS_STOCK = new URLSearchParams(location.search).has("stock");

function Choice({ title, choose }: { title?: string; choose(reply: { approved: boolean }): void }) {
  return (
    <fieldset className="choice" aria-label={title}>
      <strong>{title}</strong>
      {["Reject", "Approve"].map((label) => (
        <button key={label} type="button" onClick={() => choose({ approved: label === "Approve" })}>
          {label}
        </button>
      ))}
    </fieldset>
  );
}

export function Chat() {
  useHumanInTheLoop({
    name: "confirm_action",
    description: "Asks the user to confirm an action.",
    parameters: z.object({ title: z.string() }),
    render: ({ args, respond }) => respond && <Choice title={args.title} choose={respond} />,
  });
  useInterrupt({ render: ({ interrupt, resolve }) => <Choice title={interrupt?.message} choose={resolve} /> });
  // Cards for the backend's own tools.
  useDefaultRenderTool();
  // MCP Apps need no code here: CopilotKit renders every `mcp-apps` activity.
  return (
    <>
      <CopilotChat />
      {!IS_STOCK && <RunError />}
    </>
  );
}
