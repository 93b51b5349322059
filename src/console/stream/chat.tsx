import type { Message } from "@ag-ui/core";
import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { parseOrText } from "../../core/data/json.js";
import { Code } from "../widgets/parts.js";
import { Citations } from "./citations.js";
import { Markdown } from "./markdown.js";
import { callsIn, type ParsedRun, type Part } from "./parsed-run.js";
import { type OnAction, Surfaces } from "./surface.js";

/** How many parts are shown at first, and added by each press of Show earlier. A run may have thousands. */
const PAGE = 200;

function Collapsible(props: { kind: string; name?: string; open?: boolean; children: ComponentChildren }): JSX.Element {
  return (
    <details class="fold" open={props.open}>
      <summary>
        {props.kind} <b>{props.name}</b>
      </summary>
      {props.children}
    </details>
  );
}

/** JSON that has come as text, spaced for parsed. */
function Payload({ label, text }: { label: string; text: unknown }): JSX.Element {
  const value = typeof text === "string" ? parseOrText(text) : text;
  const line = typeof value === "string" ? value : JSON.stringify(value ?? null, null, 1).replace(/\n */g, " ");
  return (
    <div class="payload">
      <small>{label}</small>
      <Code value={line.length < 160 ? line : value} />
    </div>
  );
}

function showMessage(message: Message | undefined, onAction: OnAction | undefined): ComponentChildren {
  if (!message?.content || message.role === "tool") return null;
  if (message.role === "activity" && message.activityType === "a2ui-surface") {
    return <Surfaces operations={message.content.a2ui_operations} onAction={onAction} />;
  }
  if (message.role === "activity" || typeof message.content !== "string") {
    const name = message.role === "activity" ? message.activityType : undefined;
    return (
      <Collapsible kind={name ? "Activity" : "Message"} name={name ?? message.role} open={name !== "mcp-apps"}>
        <Code value={message.content} />
      </Collapsible>
    );
  }
  if (message.role === "user") return <UserMessage text={message.content} />;
  const text = <Markdown text={message.content} />;
  if (message.role !== "reasoning") return text;
  return (
    <Collapsible kind="Reasoning" open>
      {text}
    </Collapsible>
  );
}

function showEvent({ event }: Extract<Part, { kind: "event" }>): ComponentChildren {
  if (event.type === "CUSTOM") {
    return (
      <>
        {event.name === "citations" && <Citations value={event.value} />}
        <Collapsible kind="Custom event" name={event.name}>
          <Code value={event.value} />
        </Collapsible>
      </>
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
    <div class="notice failed" role="alert">
      <strong>
        {event.type === "RUN_ERROR" ? "The run failed" : "A subagent failed"} ({event.type}).
      </strong>
      <span>{event.message}</span>
      {event.code && <code>{event.code}</code>}
    </div>
  );
}

export function UserMessage({ text }: { text: string }): JSX.Element {
  return (
    <p class="said" dir="auto">
      {text}
    </p>
  );
}

interface ChatProps {
  parsed: ParsedRun;
  isOver: boolean;
  /** Without it, the buttons of an A2UI surface are disabled. */
  onAction?: OnAction;
}

/** A run as a chat would show it. */
export function Chat({ parsed, isOver, onAction }: ChatProps): JSX.Element {
  const [most, setMost] = useState(PAGE);
  const { parts, conversation, earlierCalls } = parsed;
  const { messages } = conversation;
  const byId = new Map(messages.map((message) => [message.id, message]));
  const results = new Map(messages.flatMap((one) => (one.role === "tool" ? [[one.toolCallId, one.content]] : [])));
  const calls = new Map(callsIn(messages).map((call) => [call.id, call]));

  function show(part: Part): ComponentChildren {
    if (part.kind === "event") return showEvent(part);
    if (part.kind === "message") return showMessage(byId.get(part.id), onAction);
    if (part.kind === "step") {
      const [tone, state] = part.done
        ? ["finished", "finished"]
        : isOver
          ? ["aborted", "never finished"]
          : ["streaming", "started"];
      return (
        <p class="step">
          <span class={`dot ${tone}`} />
          Step <b>{part.name}</b> {state}
        </p>
      );
    }
    if (part.kind === "result") {
      return (
        <Collapsible kind="Tool result" name={earlierCalls.get(part.id)} open>
          <Payload label="Result" text={results.get(part.id)} />
        </Collapsible>
      );
    }
    const call = calls.get(part.id)?.function;
    return (
      call && (
        <Collapsible kind="Tool call" name={call.name} open>
          {call.arguments && <Payload label="Arguments" text={call.arguments} />}
          {results.has(part.id) && <Payload label="Result" text={results.get(part.id)} />}
        </Collapsible>
      )
    );
  }

  const first = Math.max(0, parts.length - most);
  return (
    <>
      {first > 0 && (
        <button type="button" data-repeats onClick={() => setMost(most + PAGE)}>
          Show earlier ({first} more)
        </button>
      )}
      {parts.slice(first).map((part, offset) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: parts are only ever appended
        <div key={first + offset} class={part.owner ? "part owned" : "part"}>
          {show(part)}
        </div>
      ))}
      {parsed.hasState && (
        <Collapsible kind="State" open>
          <Code value={conversation.state} />
        </Collapsible>
      )}
    </>
  );
}
