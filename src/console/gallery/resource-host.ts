import { isRecord } from "../../core/data/json.js";
import { asFailure } from "../client/api.js";
import { type Host, type HostOptions, resourceOf } from "./host.js";

/** The host's side of MCP-UI: render data, size, and replies to actions. */
export function hostResource({ preview, frame, onSend, onHeight, callTool }: HostOptions): Host {
  const renderData = resourceOf(preview).meta["mcpui.dev/ui-initial-render-data"];

  function send(type: string, messageId: unknown, payload?: unknown): void {
    onSend({ type, messageId, payload });
    // A sandboxed frame has no origin that could be named here.
    frame.postMessage({ type, messageId, payload }, "*");
  }

  async function receive({ source, data }: MessageEvent): Promise<void> {
    if (source !== frame || !isRecord(data)) return;
    const { type, messageId } = data;
    const payload = isRecord(data.payload) ? data.payload : {};
    if (type === "ui-size-change") {
      if (typeof payload.height === "number") onHeight(payload.height);
    } else if (type === "ui-lifecycle-iframe-ready" || type === "ui-request-render-data") {
      if (renderData !== undefined) send("ui-lifecycle-iframe-render-data", messageId, { renderData });
    } else if (messageId !== undefined) {
      send("ui-message-received", messageId);
      try {
        const response = type === "tool" ? await callTool(String(payload.toolName), payload.params) : {};
        send("ui-message-response", messageId, { response });
      } catch (error) {
        send("ui-message-response", messageId, { error: { message: asFailure(error).message } });
      }
    }
  }

  addEventListener("message", receive);
  // MCP-UI has no message for the appearance. The frame's colour scheme carries the theme.
  return { setAppearance() {}, close: () => removeEventListener("message", receive) };
}
