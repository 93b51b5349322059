import type { Message } from "@ag-ui/core";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { parseOrText } from "../../core/data/json.js";
import { Code } from "../widgets/parts.js";
import { Markdown } from "./markdown.js";
import type { Part, Reading } from "./reading.js";

/** Earlier parts come on request, since a run may have thousands. */
const PAGE = 200;

function Fold(props: { kind: string; name?: string; open?: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <details class="fold" open={props.open}>
      <summary>
        {props.kind} <b>{props.name}</b>
      </summary>
      {props.children}
    </details>
  );
}

/** JSON that has come as text, spaced for reading. */
function Payload({ label, text }: { label: string; text: unknown }): JSX.Element {
  const value = typeof text === "string" ? parseOrText(text) : text;
  const line = typeof value === "string" ? value : JSON.stringify(value, null, 1).replace(/\n */g, " ");
  return (
    <div class="payload">
      <small>{label}</small>
      <Code value={line.length < 160 ? line : value} />
    </div>
  );
}

function showMessage(message: Message | undefined): ComponentChildren {
  if (!message?.content || message.role === "tool") return null;
  if (message.role === "activity" || typeof message.content !== "string") {
    const name = message.role === "activity" ? message.activityType : undefined;
    return (
      <Fold kind={name ? "Activity" : "Message"} name={name ?? message.role} open={name !== "mcp-apps"}>
        <Code value={message.content} />
      </Fold>
    );
  }
  if (message.role === "user") return <Said text={message.content} />;
  const text = <Markdown text={message.content} />;
  if (message.role !== "reasoning") return text;
  return (
    <Fold kind="Reasoning" open>
      {text}
    </Fold>
  );
}

function showEvent({ event }: Extract<Part, { kind: "event" }>): ComponentChildren {
  if (event.type === "CUSTOM") {
    return (
      <Fold kind="Custom event" name={event.name}>
        <Code value={event.value} />
      </Fold>
    );
  }
  if (event.type === "SUBAGENT_STARTED") {
    return (
      <p class="muted">
        Subagent <b>{event.name}</b> {event.description}
      </p>
    );
  }
  return (
    <div class="notice failed">
      <strong>{event.type}</strong>
      <span>{event.message}</span>
      {event.code && <code>{event.code}</code>}
    </div>
  );
}

export function Said({ text }: { text: string }): JSX.Element {
  return (
    <p class="said" dir="auto">
      {text}
    </p>
  );
}

/** A run as a chat would show it. */
export function Chat({ reading }: { reading: Reading }): JSX.Element {
  const [most, setMost] = useState(PAGE);
  const { parts, conversation, terminal } = reading;
  const { messages } = conversation;
  const byId = new Map(messages.map((message) => [message.id, message]));
  const results = new Map(messages.flatMap((one) => (one.role === "tool" ? [[one.toolCallId, one.content]] : [])));
  const calls = new Map(
    messages.flatMap((one) => (one.role === "assistant" ? (one.toolCalls ?? []) : [])).map((call) => [call.id, call]),
  );

  function show(part: Part): ComponentChildren {
    if (part.kind === "event") return showEvent(part);
    if (part.kind === "message") return showMessage(byId.get(part.id));
    if (part.kind === "step") {
      return (
        <p class="step">
          <span class={part.done ? "dot finished" : "dot streaming"} />
          Step <b>{part.name}</b> {part.done ? "finished" : "started"}
        </p>
      );
    }
    const call = calls.get(part.id)?.function;
    return (
      call && (
        <Fold kind="Tool call" name={call.name} open>
          {call.arguments && <Payload label="Arguments" text={call.arguments} />}
          {results.has(part.id) && <Payload label="Result" text={results.get(part.id)} />}
        </Fold>
      )
    );
  }

  const first = Math.max(0, parts.length - most);
  return (
    <>
      {first > 0 && (
        <button type="button" onClick={() => setMost(most + PAGE)}>
          Show earlier ({first} more)
        </button>
      )}
      {parts.slice(first).map((part, offset) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts are only ever appended
        <div key={first + offset} class={part.owner ? "part owned" : "part"}>
          {show(part)}
        </div>
      ))}
      {reading.hasState && (
        <Fold kind="State" open>
          <Code value={conversation.state} />
        </Fold>
      )}
      {terminal?.type === "RUN_FINISHED" && terminal.outcome?.type === "cancelled" && (
        <p class="notice aborted">The run was cancelled.</p>
      )}
    </>
  );
}
