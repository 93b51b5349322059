import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { verdictOf } from "../../core/conversation/approval.js";
import { parseOrText } from "../../core/data/json.js";
import type { Pending } from "../stream/parsed-run.js";
import type { Answer } from "./requests.js";

function ReplyForm({
  to,
  given,
  onAnswer,
}: {
  to: Pending;
  given?: Answer;
  onAnswer(answer: Answer): void;
}): JSX.Element {
  const [other, setOther] = useState("");
  return (
    <form
      class="notice paused reply"
      aria-label={to.label}
      onSubmit={(event) => {
        event.preventDefault();
        // A typed yes or no means what the buttons do.
        const payload = parseOrText(other);
        const approved = typeof payload === "string" ? verdictOf(payload) : undefined;
        onAnswer({ to, said: other, payload: approved === undefined ? payload : { approved } });
      }}
    >
      <p>
        <strong>{given ? `Answered (${given.said}):` : "Waiting for you:"}</strong> {to.label}
      </p>
      <button
        type="button"
        class="primary"
        onClick={() => onAnswer({ to, said: "Approve", payload: { approved: true } })}
      >
        Approve
      </button>
      <button type="button" onClick={() => onAnswer({ to, said: "Decline", payload: { approved: false } })}>
        Decline
      </button>
      <input
        aria-label="Another reply"
        placeholder="Or type JSON or text, then Enter"
        required
        value={other}
        onInput={({ currentTarget }) => setOther(currentTarget.value)}
      />
    </form>
  );
}

/** A form for each thing that a run waits for. AG-UI wants them all answered in one request, so the last one sends. */
export function Replies({ pending, onDone }: { pending: Pending[]; onDone(answers: Answer[]): void }): JSX.Element {
  const [given, setGiven] = useState(new Map<string, Answer>());

  function onAnswer(answer: Answer): void {
    const all = new Map(given).set(answer.to.id, answer);
    const answers = pending.flatMap(({ id }) => all.get(id) ?? []);
    if (answers.length === pending.length) onDone(answers);
    else setGiven(all);
  }

  return (
    <>
      {pending.map((to) => (
        <ReplyForm key={to.id} to={to} given={given.get(to.id)} onAnswer={onAnswer} />
      ))}
      {pending.length > 1 && <small>The run goes on when all {pending.length} have an answer.</small>}
    </>
  );
}
