import type { CallToolResult } from "@modelcontextprotocol/server";
import type { JSX } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { FixturePreview } from "../../server/console-data.js";
import { PRIVATE, request } from "../client/api.js";
import { type Host, type Hosting, type Look, resourceOf } from "./host.js";
import { hostResource } from "./resource-host.js";

const TALLEST = 4000;

async function callTool(name: string, args: unknown): Promise<CallToolResult> {
  const path = `${PRIVATE}/fixtures/${encodeURIComponent(name)}`;
  return (await request<CallToolResult>("POST", path, args ?? {})) ?? { content: [] };
}

async function startHost(hosting: Hosting): Promise<Host> {
  if (hosting.preview.type !== "app") return hostResource(hosting);
  const { hostApp }: typeof import("./app-host.js") = await import(`${location.origin}${PRIVATE}/app-host.js`);
  return hostApp(hosting);
}

interface FrameProps {
  preview: FixturePreview;
  look: Look;
  onDisplayMode(mode: Look["displayMode"]): void;
  log(from: "host" | "frame", message: unknown): void;
}

/** A fixture's page. Without `allow-same-origin`, it can reach neither this page nor the journal. */
export function Frame({ preview, look, onDisplayMode, log }: FrameProps): JSX.Element {
  const element = useRef<HTMLIFrameElement>(null);
  const [host, setHost] = useState<Host | "failed" | undefined>(undefined);
  const [reported, setReported] = useState<number | undefined>(undefined);

  // biome-ignore lint/correctness/useExhaustiveDependencies: a frame has one host for life, and a new exhibit gets a new frame
  useEffect(() => {
    const frame = element.current?.contentWindow;
    if (!frame) return undefined;
    const hear = ({ source, data }: MessageEvent): void => void (source === frame && log("frame", data));
    addEventListener("message", hear);
    const onSend = (message: unknown): void => log("host", message);
    const started = startHost({ preview, frame, look, onSend, onHeight: setReported, onDisplayMode, callTool });
    started.then(setHost, () => setHost("failed"));
    return () => {
      removeEventListener("message", hear);
      started.then(
        ({ close }) => close(),
        () => {},
      );
    };
  }, []);
  useEffect(() => void (host !== "failed" && host?.setLook(look)), [host, look]);

  if (host === "failed") {
    return (
      <p class="notice failed">
        The host for MCP Apps could not be loaded. Check the mock and any proxy before it, then reload this page.
      </p>
    );
  }
  const preferred = resourceOf(preview).meta["mcpui.dev/ui-preferred-frame-size"];
  const [width, height] = Array.isArray(preferred) ? preferred.map(String) : [];
  const size = { width, height: reported === undefined ? height : `${Math.min(reported, TALLEST)}px` };
  return (
    <iframe
      ref={element}
      title={preview.name}
      sandbox="allow-scripts allow-forms"
      // Only once the host listens, or the page's first message would be lost.
      src={host && `/__mock/ui/${preview.name}`}
      style={look.displayMode === "inline" ? size : {}}
    />
  );
}
