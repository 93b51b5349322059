import type { CallToolResult } from "@modelcontextprotocol/server";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { FixturePreview } from "../../server/console-data.js";
import { CONSOLE_API, request } from "../client/api.js";
import { type Appearance, type Host, type HostOptions, resourceOf } from "./host.js";
import { hostResource } from "./resource-host.js";

const MAX_HEIGHT = 4000;

async function callTool(name: string, args: unknown): Promise<CallToolResult> {
  const path = `${CONSOLE_API}/fixtures/${encodeURIComponent(name)}`;
  return (await request<CallToolResult>("POST", path, args ?? {})) ?? { content: [] };
}

async function startHost(options: HostOptions): Promise<Host> {
  if (options.preview.type !== "app") return hostResource(options);
  const { hostApp }: typeof import("./app-host.js") = await import(`${location.origin}${CONSOLE_API}/app-host.js`);
  return hostApp(options);
}

interface FrameProps {
  preview: FixturePreview;
  appearance: Appearance;
  onDisplayMode(mode: Appearance["displayMode"]): void;
  log(from: "host" | "frame", message: unknown): void;
}

/** A fixture's page. Without `allow-same-origin`, it can reach neither this page nor the journal. */
export function Frame({ preview, appearance, onDisplayMode, log }: FrameProps): JSX.Element {
  const element = useRef<HTMLIFrameElement>(null);
  const [host, setHost] = useState<Host | "failed" | undefined>(undefined);
  const [reported, setReported] = useState<number | undefined>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a frame keeps its host, because another fixture gets a new frame
  useEffect(() => {
    const frame = element.current?.contentWindow;
    if (!frame) return undefined;
    const logMessage = ({ source, data }: MessageEvent): void => void (source === frame && log("frame", data));
    addEventListener("message", logMessage);
    const onSend = (message: unknown): void => log("host", message);
    const started = startHost({ preview, frame, appearance, onSend, onHeight: setReported, onDisplayMode, callTool });
    started.then(setHost, () => setHost("failed"));
    return () => {
      removeEventListener("message", logMessage);
      started.then(
        ({ close }) => close(),
        () => {},
      );
    };
  }, []);
  useEffect(() => void (host !== "failed" && host?.setAppearance(appearance)), [host, appearance]);

  if (host === "failed") {
    return (
      <p class="notice failed">
        The host for MCP Apps could not be loaded. Check the mock and any proxy before it, then reload this page.
      </p>
    );
  }
  const preferred = resourceOf(preview).meta["mcpui.dev/ui-preferred-frame-size"];
  const [width, height] = Array.isArray(preferred) ? preferred.map(String) : [];
  const size = { width, height: reported === undefined ? height : `${Math.min(reported, MAX_HEIGHT)}px` };
  return (
    <iframe
      ref={element}
      title={preview.name}
      sandbox="allow-scripts allow-forms"
      // The page loads only once the host listens, or its first message would be lost.
      src={host && `/__mock/ui/${preview.name}`}
      style={appearance.displayMode === "inline" ? size : {}}
    />
  );
}
