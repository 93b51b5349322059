// From inside e2e/, this package's name gives the old copy that @mcp-ui/client brings.
export { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";
