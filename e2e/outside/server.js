// An MCP server with the habits that the tests need. Run as a program, it speaks stdio and appends to the file NOTES.
import { appendFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { Server } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";

const NAMES = ["pid", "hang", "crash", "echo", "capabilities", "files.read", "refuse"];
const TOOLS = [
  ...NAMES.map((name) => ({ name })),
  { name: "for-apps", _meta: { ui: { visibility: ["app"] } } },
  { name: "for-models", _meta: { ui: { visibility: ["model"] } } },
  { name: "last-page" },
].map((tool) => ({ ...tool, inputSchema: { type: "object" } }));

export function testServer(note, crash) {
  const server = new Server({ name: "test", version: "1.0.0" }, { capabilities: { tools: {} } });
  server.setRequestHandler("tools/list", ({ params }) => {
    const start = Number(params?.cursor ?? 0);
    return { tools: TOOLS.slice(start, start + 3), nextCursor: start + 3 < TOOLS.length ? `${start + 3}` : undefined };
  });
  server.setRequestHandler("tools/call", async ({ params: { name, arguments: args } }, { mcpReq }) => {
    note(name);
    if (name === "refuse") throw new Error(`Refused: ${args.text}`);
    if (name === "crash") crash();
    if (name === "hang" || name === "crash") {
      await new Promise((resolve) => mcpReq.signal.addEventListener("abort", resolve));
      note("cancelled");
    }
    const capabilities =
      mcpReq.envelope?.["io.modelcontextprotocol/clientCapabilities"] ?? server.getClientCapabilities();
    const answer = { pid: process.pid, echo: args, capabilities }[name] ?? `${name} was called`;
    return { content: [{ type: "text", text: typeof answer === "string" ? answer : JSON.stringify(answer) }] };
  });
  return server;
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const note = (text) => process.env.NOTES && appendFileSync(process.env.NOTES, `${text}\n`);
  // It outlives its input, for a minute at most.
  if (process.argv.includes("--stubborn")) setTimeout(() => {}, 60_000);
  serveStdio(() => testServer(note, () => process.exit(1)));
}
