import type { ToolCallMessagePartProps, Toolkit } from "@assistant-ui/react";
import { useAgUiInterrupts, useAgUiSubmitInterruptResponses } from "@assistant-ui/react-ag-ui";

function Question({ text, onAnswer }: { text?: string; onAnswer(reply: { approved: boolean }): void }) {
  return (
    <fieldset>
      <legend>{text}</legend>
      <button type="button" onClick={() => onAnswer({ approved: true })}>
        Approve
      </button>
      <button type="button" className="quiet" onClick={() => onAnswer({ approved: false })}>
        Reject
      </button>
    </fieldset>
  );
}

/** Frontend tools, which the agent calls. The user's click is the result of `confirm_action`. */
export const toolkit: Toolkit = {
  show_parcel: {
    type: "frontend",
    description: "Shows where a parcel is.",
    parameters: {
      type: "object",
      properties: { city: { type: "string" }, daysLeft: { type: "integer", minimum: 1, maximum: 9 } },
      required: ["city", "daysLeft"],
    },
    execute: async () => "shown",
    render: ({ args }: ToolCallMessagePartProps<{ city?: string; daysLeft?: number }>) => (
      <figure aria-label="Parcel">
        In {args.city}, {args.daysLeft} days away
      </figure>
    ),
  },
  confirm_action: {
    type: "human",
    description: "Asks the user to confirm an action.",
    parameters: { type: "object", properties: { title: { type: "string" } } },
    render: ({ args, status, addResult }: ToolCallMessagePartProps<{ title: string }>) =>
      status.type === "requires-action" && <Question text={args.title} onAnswer={addResult} />,
  },
};

/** The interrupt with which the last run ended, if any. */
export function Interrupt() {
  const [interrupt] = useAgUiInterrupts();
  const submit = useAgUiSubmitInterruptResponses();
  if (!interrupt) return null;
  const resume = (payload: unknown) => submit([{ interruptId: interrupt.id, status: "resolved", payload }]);
  return <Question text={interrupt.message} onAnswer={resume} />;
}
