// This file is bundled apart, and loaded when the gallery first shows an MCP App.
import "../client/no-eval.js";
import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Appearance, Host, HostOptions } from "./host.js";

function contextOf(appearance: Appearance): McpUiHostContext {
  return { ...appearance, availableDisplayModes: ["inline", "fullscreen"], platform: "web" };
}

export async function hostApp(options: HostOptions): Promise<Host> {
  const { preview, frame } = options;
  let { appearance } = options;
  const capabilities = {
    serverTools: {},
    logging: {},
    message: { text: {} },
    updateModelContext: { text: {}, structuredContent: {} },
  };
  const bridge = new AppBridge(null, { name: "agui-mock console", version: "1.0.0" }, capabilities, {
    hostContext: contextOf(appearance),
  });
  // The gallery has no model, so these requests are only logged.
  bridge.onmessage = async () => ({});
  bridge.onupdatemodelcontext = async () => ({});
  bridge.onopenlink = async () => ({ isError: true });
  bridge.oncalltool = ({ name, arguments: args }) => options.callTool(name, args);
  bridge.onsizechange = ({ height }) => height === undefined || options.onHeight(height);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    if (mode === "pip") return { mode: appearance.displayMode };
    options.onDisplayMode(mode);
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: preview.args });
    await bridge.sendToolResult(preview.result);
  };

  const transport = new PostMessageTransport(frame, frame);
  const send = transport.send.bind(transport);
  transport.send = (message, sendOptions) => {
    options.onSend(message);
    return send(message, sendOptions);
  };
  await bridge.connect(transport);
  return {
    setAppearance(next) {
      appearance = next;
      bridge.setHostContext(contextOf(next));
    },
    close: () => void bridge.close(),
  };
}
