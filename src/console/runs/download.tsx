import type { JSX } from "preact";
import { fetchOk } from "../client/api.js";
import { attempt } from "../widgets/toast.js";

/** Saves the file at `path`, and gives the mock's notes on how to play it and what it leaves out. */
async function download(path: string): Promise<string[]> {
  const response = await fetchOk("GET", path);
  const disposition = response.headers.get("Content-Disposition") ?? "";
  const [, encoded] = /filename\*=UTF-8''([^;]+)/.exec(disposition) ?? [];
  const [, plain = "run.jsonl"] = /filename="?([^";]+)/.exec(disposition) ?? [];
  const name = encoded ? decodeURIComponent(encoded) : plain;
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: name }).click();
  // The browser has taken the file by the time that the next task runs.
  setTimeout(() => URL.revokeObjectURL(href));
  const notes: string[] = JSON.parse(decodeURIComponent(response.headers.get("X-Mock-Notes") ?? "[]"));
  return [`Saved ${name}.`, ...notes];
}

/** The page fetches the file itself, because a plain link would save the mock's refusal as if it were the file. */
export function Download({
  label,
  path,
  onSaved,
}: {
  label: string;
  path: string;
  onSaved(notes: string[]): void;
}): JSX.Element {
  function onClick(event: Event): void {
    event.preventDefault();
    void attempt(async () => onSaved(await download(path)));
  }
  return (
    <a class="button" href={path} onClick={onClick}>
      {label}
    </a>
  );
}
