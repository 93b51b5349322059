import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import { isRecord } from "../../core/data/json.js";
import type { FixturePreview } from "../../server/console-data.js";
import { Code, Empty, Switch } from "../widgets/parts.js";
import { Scroll } from "../widgets/scroll.js";
import { Frame } from "./frame.js";
import type { Appearance } from "./host.js";

interface Logged {
  number: number;
  from: "host" | "frame";
  name: string;
  json: string;
}

const MOST_LOGGED = 200;

/** A frame can post what JSON cannot hold, such as a cycle. */
function describe(message: unknown): Pick<Logged, "name" | "json"> {
  try {
    const { method, type, error } = isRecord(message) ? message : {};
    return { name: String(method ?? type ?? (error ? "error" : "result")), json: JSON.stringify(message, null, 2) };
  } catch {
    return { name: "(not JSON)", json: "" };
  }
}

/** A live fixture with its switches, and the messages between it and the host. */
export function Preview({
  preview,
  appearance,
  onAppearance,
}: {
  preview: FixturePreview;
  appearance: Appearance;
  onAppearance(change: Partial<Appearance>): void;
}): JSX.Element {
  const [messages, setMessages] = useState<Logged[]>([]);
  const log = (from: Logged["from"], message: unknown): void =>
    setMessages((earlier) => [
      ...earlier.slice(1 - MOST_LOGGED),
      { number: (earlier.at(-1)?.number ?? 0) + 1, from, ...describe(message) },
    ]);
  const onDisplayMode = (displayMode: Appearance["displayMode"]): void => onAppearance({ displayMode });
  useEffect(() => {
    const leave = ({ key }: KeyboardEvent): void => void (key === "Escape" && onDisplayMode("inline"));
    addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  });

  return (
    <div class={`preview ${appearance.displayMode}`}>
      <div class="bar">
        <Switch
          label="Theme"
          options={["light", "dark"]}
          value={appearance.theme}
          onChange={(theme) => onAppearance({ theme })}
        />
        <Switch
          label="Display mode"
          options={["inline", "fullscreen"]}
          value={appearance.displayMode}
          onChange={onDisplayMode}
        />
        <a class="end" href={`/__mock/ui/${preview.name}`} target="_blank" rel="noreferrer">
          Open alone
        </a>
      </div>
      <div class="backdrop" style={{ colorScheme: appearance.theme }}>
        <Frame preview={preview} appearance={appearance} onDisplayMode={onDisplayMode} log={log} />
      </div>
      <div class="drawer messages">
        <div class="bar">
          <h3>Messages</h3>
          <button type="button" class="end" onClick={() => setMessages([])}>
            Clear
          </button>
        </div>
        <Scroll label="Messages" follows>
          {messages.length === 0 && <Empty title="No messages">Use the fixture, and they appear here.</Empty>}
          {messages.map(({ number, from, name, json }) => (
            <details key={number}>
              <summary>
                <small>{from === "host" ? "host → frame" : "frame → host"}</small> <b>{name}</b>
              </summary>
              <Code value={json} />
            </details>
          ))}
        </Scroll>
      </div>
    </div>
  );
}
