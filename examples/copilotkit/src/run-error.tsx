import { useAgent } from "@copilotkit/react-core/v2";
import { useEffect, useState } from "react";
import "./run-error.css";

/** CopilotKit's chat shows nothing when a run fails, and nothing tells it of a stream that just closes. */
export function RunError() {
  const { agent } = useAgent();
  const [message, setMessage] = useState<string>();

  useEffect(() => {
    let isOpen = false;
    const end = (text?: string) => {
      isOpen = false;
      setMessage(text);
    };
    return agent.subscribe({
      onRunInitialized: () => end(),
      onRunStartedEvent() {
        isOpen = true;
      },
      onRunFinishedEvent: () => end(),
      // The client reports the user's own Stop as an error too.
      onRunErrorEvent: ({ event }) => end(event.code === "abort" ? undefined : event.message),
      onRunFailed: ({ error }) => end(error.name === "AbortError" ? undefined : "The request failed. Try again."),
      onRunFinalized() {
        if (isOpen) end("The answer was cut short.");
      },
    }).unsubscribe;
  }, [agent]);

  return (
    message && (
      <p role="alert" className="run-error">
        {message}
      </p>
    )
  );
}
