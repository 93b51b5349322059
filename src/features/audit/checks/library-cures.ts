// Cures for the libraries that many UIs are built on. docs/audit-recipes.md has each of them at work in an example.
import type { Healthy } from "../comparing/healthy.js";
import type { Cure } from "../report/report.js";

const COPILOTKIT_ERRORS: Cure = {
  text: "CopilotKit writes a failure to the browser's console only. Subscribe to the agent, and show the message beside the chat.",
  code: `const { agent } = useAgent();
const [message, setMessage] = useState<string>();
useEffect(() => {
  let isOpen = false;
  const end = (text?: string) => {
    isOpen = false;
    setMessage(text);
  };
  return agent.subscribe({
    onRunInitialized: () => end(),
    onRunStartedEvent: () => void (isOpen = true),
    onRunFinishedEvent: () => end(),
    onRunErrorEvent: ({ event }) => end(event.code === "abort" ? undefined : event.message),
    onRunFailed: ({ error }) => end(error.name === "AbortError" ? undefined : "The request failed. Try again."),
    onRunFinalized: () => void (isOpen && end("The answer was cut short.")),
  }).unsubscribe;
}, [agent]);
return message && <p role="alert">{message}</p>;`,
};

const COPILOTKIT: Record<string, Cure> = {
  "error-shown": COPILOTKIT_ERRORS,
  "http-error-shown": COPILOTKIT_ERRORS,
  "drop-shown": COPILOTKIT_ERRORS,
  "cut-shown": COPILOTKIT_ERRORS,
  "no-raw-error": {
    text: "On localhost, CopilotKit shows a debug banner that your users will not get. Audit with showDevConsole={false}. If the HTML is in your own message, choose the words by the status.",
  },
};

const HTTP_AGENT: Record<string, Cure> = {
  "error-shown": {
    text: "Show the message of RUN_ERROR. If you use the AG-UI client, subscribe to that event, because the client does not throw.",
    code: `agent.subscribe({
  onRunErrorEvent: ({ event }) => void (event.code !== "abort" && showError(event.message)),
});`,
  },
  "cut-shown": {
    text: "Show an error when a stream closes with no RUN_FINISHED or RUN_ERROR. If you use HttpAgent, which reports nothing then, use this class in its place. The operators are from RxJS.",
    code: `class Agent extends HttpAgent {
  override run(input: RunAgentInput) {
    let hasEnded = false;
    return super.run(input).pipe(
      tap(({ type }) => (hasEnded ||= type === "RUN_FINISHED" || type === "RUN_ERROR")),
      concatWith(defer(() => (hasEnded ? EMPTY : throwError(() => new Error("The answer was cut short."))))),
    );
  }
}`,
  },
  "no-raw-error": {
    text: "Choose the words by the status, and never show the body. If you use HttpAgent, whose message quotes the body, use this class in its place. catchError is from RxJS.",
    code: `class Agent extends HttpAgent {
  override run(input: RunAgentInput) {
    return super.run(input).pipe(
      catchError((error) => {
        if (error.status === undefined) throw error;
        throw new Error(error.status === 401 ? "Please log in again." : "The service is unavailable.");
      }),
    );
  }
}`,
  },
};

/** By check id, for the library that the page's requests show. */
export function libraryCures({ run, addresses }: Healthy): Record<string, Cure> {
  if (/\/agent\/[^/]+\/run$/.test(run?.path ?? "") || addresses.some((address) => /copilotkit/i.test(address))) {
    return COPILOTKIT;
  }
  const isStock = ["runId", "tools", "context", "forwardedProps"].every((field) => field in (run?.request ?? {}));
  return isStock && run?.headers.accept?.includes("text/event-stream") ? HTTP_AGENT : {};
}
