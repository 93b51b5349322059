import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { asFailure, pollNow, request } from "../client/api.js";

interface Note {
  text: string;
  failed?: boolean;
  /** Milliseconds until it goes. Without this, it stays until it is dismissed. */
  lasts?: number;
}

let announce: (note: Note | undefined) => void = () => {};

/** The latest note on a copy or a failed action. */
export function Toast(): JSX.Element {
  const [note, setNote] = useState<Note | undefined>(undefined);
  announce = setNote;
  useEffect(() => {
    const timer = note?.lasts && setTimeout(() => setNote(undefined), note.lasts);
    return () => clearTimeout(timer);
  }, [note]);
  return (
    <div class="toast" role="status">
      {note && (
        <div class={note.failed ? "notice failed" : "notice finished"}>
          <span>{note.text}</span>
          {note.failed && (
            <button type="button" class="end" onClick={() => setNote(undefined)}>
              Dismiss
            </button>
          )}
        </div>
      )}
    </div>
  );
}

export function refuse(text: string): void {
  announce({ text, failed: true, lasts: 15_000 });
}

/** Does something that needs the mock, and says so if it fails. */
export async function attempt(action: () => Promise<unknown>): Promise<void> {
  try {
    await action();
    announce(undefined);
  } catch (error) {
    const { code, message } = asFailure(error);
    // A run that is no longer paused needs no releasing, so a second press of Resume is no failure.
    if (code !== "not_paused") refuse(message);
  }
  pollNow();
}

/** Sends a request to one of the mock's control routes. */
export function sendControl(method: string, path: string, body?: unknown): Promise<void> {
  return attempt(() => request(method, path, body));
}

/** A team's mock on plain HTTP is not a secure context, and has no `navigator.clipboard`. */
function copyByCommand(text: string): boolean {
  const fill = (event: ClipboardEvent): void => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  document.addEventListener("copy", fill);
  const copied = document.execCommand("copy");
  document.removeEventListener("copy", fill);
  return copied;
}

export async function copy(text: string): Promise<void> {
  let copied = true;
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    copied = copyByCommand(text);
  }
  announce(
    copied ? { text: "Copied", lasts: 2000 } : { text: `The clipboard is blocked. Copy this: ${text}`, failed: true },
  );
}
