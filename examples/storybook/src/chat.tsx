import type { AbstractAgent, Interrupt, Message, RunAgentParameters } from "@ag-ui/client";
import { useEffect, useState } from "react";
import "./chat.css";

export function Chat({ agent }: { agent: AbstractAgent }) {
  const [messages, setMessages] = useState<Message[]>([]);
  const [running, setRunning] = useState(false);
  const [error, setError] = useState<string>();
  const [interrupt, setInterrupt] = useState<Interrupt>();

  useEffect(() => {
    const { unsubscribe } = agent.subscribe({
      onMessagesChanged: ({ messages }) => setMessages([...messages]),
      onRunErrorEvent: ({ event }) => setError(event.message),
      onRunFinishedEvent: ({ event: { outcome } }) => {
        if (outcome?.type === "interrupt") setInterrupt(outcome.interrupts[0]);
      },
    });
    return () => {
      unsubscribe();
      agent.abortRun();
    };
  }, [agent]);

  async function run(parameters?: RunAgentParameters) {
    setError(undefined);
    setInterrupt(undefined);
    setRunning(true);
    await agent.runAgent(parameters).catch((failure: Error) => setError(failure.message));
    setRunning(false);
  }

  function send(form: FormData) {
    agent.addMessage({ id: crypto.randomUUID(), role: "user", content: String(form.get("prompt")) });
    run();
  }

  function decide({ id }: Interrupt, approved: boolean) {
    run({ resume: [{ interruptId: id, status: "resolved", payload: { approved } }] });
  }

  return (
    <section className="chat">
      {messages.map(
        ({ id, role, content }) =>
          typeof content === "string" && (
            <article key={id} aria-label={role}>
              {content}
            </article>
          ),
      )}
      {running && <p role="status">{messages.at(-1)?.role === "user" ? "Thinking…" : "Writing…"}</p>}
      {error && <p role="alert">{error}</p>}
      {interrupt && (
        <fieldset>
          <legend>{interrupt.message}</legend>
          <button type="button" onClick={() => decide(interrupt, true)}>
            Yes
          </button>
          <button type="button" onClick={() => decide(interrupt, false)}>
            No
          </button>
        </fieldset>
      )}
      <form
        onSubmit={(event) => {
          event.preventDefault();
          send(new FormData(event.currentTarget));
          event.currentTarget.reset();
        }}
      >
        <input name="prompt" aria-label="Message" placeholder="Ask anything" required />
        <button type="submit" disabled={running || interrupt !== undefined}>
          Send
        </button>
      </form>
    </section>
  );
}
