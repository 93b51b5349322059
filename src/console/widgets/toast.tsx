import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { asFailure, lookAgain, request } from "../client/api.js";

interface Note {
  text: string;
  /** It stays until it is dismissed. */
  failed?: boolean;
}

const SHOWN_FOR = 2000;
let announce: (note: Note | undefined) => void = () => {};

export function Toast(): JSX.Element {
  const [note, setNote] = useState<Note | undefined>(undefined);
  announce = setNote;
  useEffect(() => {
    const timer = setTimeout(() => note?.failed || setNote(undefined), SHOWN_FOR);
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

/** Changes something in the mock, and says so if that fails. */
export async function act(method: string, path: string, body?: unknown): Promise<void> {
  try {
    await request(method, path, body);
    announce(undefined);
  } catch (error) {
    announce({ text: asFailure(error).message, failed: true });
  }
  lookAgain();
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
  announce(copied ? { text: "Copied" } : { text: `The clipboard is blocked. Copy this: ${text}`, failed: true });
}
