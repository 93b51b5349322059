// Bundled apart, and loaded when the gallery first shows an MCP App.
import "../client/no-eval.js";
import { AppBridge, type McpUiHostContext, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
import type { Host, Hosting, Look } from "./host.js";

function contextOf(look: Look): McpUiHostContext {
  return { ...look, availableDisplayModes: ["inline", "fullscreen"], platform: "web" };
}

export async function hostApp(hosting: Hosting): Promise<Host> {
  const { preview, frame } = hosting;
  let { look } = hosting;
  const capabilities = {
    serverTools: {},
    logging: {},
    message: { text: {} },
    updateModelContext: { text: {}, structuredContent: {} },
  };
  const bridge = new AppBridge(null, { name: "agui-mock console", version: "1.0.0" }, capabilities, {
    hostContext: contextOf(look),
  });
  // There is no model here: the log is where these go.
  bridge.onmessage = async () => ({});
  bridge.onupdatemodelcontext = async () => ({});
  bridge.onopenlink = async () => ({ isError: true });
  bridge.oncalltool = ({ name, arguments: args }) => hosting.callTool(name, args);
  bridge.onsizechange = ({ height }) => height === undefined || hosting.onHeight(height);
  bridge.onrequestdisplaymode = async ({ mode }) => {
    if (mode === "pip") return { mode: look.displayMode };
    hosting.onDisplayMode(mode);
    return { mode };
  };
  bridge.oninitialized = async () => {
    await bridge.sendToolInput({ arguments: preview.args });
    await bridge.sendToolResult(preview.result);
  };

  const transport = new PostMessageTransport(frame, frame);
  const send = transport.send.bind(transport);
  transport.send = (message, options) => {
    hosting.onSend(message);
    return send(message, options);
  };
  await bridge.connect(transport);
  return {
    setLook(next) {
      look = next;
      bridge.setHostContext(contextOf(next));
    },
    close: () => void bridge.close(),
  };
}
