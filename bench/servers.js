import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { question } from "./load.js";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));
const SCRATCH = mkdtempSync(join(tmpdir(), "agui-mock-bench-"));
const children = new Set();

process.on("exit", () => {
  for (const child of children) child.kill();
  rmSync(SCRATCH, { recursive: true, force: true });
});
process.on("SIGINT", () => process.exit(130));

/** A new folder that holds these files. */
export function folderOf(files) {
  const folder = mkdtempSync(join(SCRATCH, "files-"));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

/** Starts Node, and resolves when it prints a URL. Without `probe`, nothing is added to the process. */
export async function start(args, { probe = true } = {}) {
  const began = performance.now();
  const extra = probe ? ["--expose-gc", "--import", new URL("probe.js", import.meta.url).href] : [];
  const stdio = ["ignore", "pipe", "inherit", probe ? "ipc" : "ignore"];
  const child = spawn(process.execPath, [...extra, ...args], { cwd: ROOT, stdio });
  children.add(child);
  const url = await new Promise((resolve, reject) => {
    child.once("exit", (code) => reject(new Error(`${args.join(" ")} exited with ${code}`)));
    child.stdout.on("data", (data) => {
      const found = /http:\/\/[^\s/]+/.exec(data)?.[0];
      if (found) resolve(found.replace("localhost", "127.0.0.1"));
    });
  });
  return {
    url,
    startMs: performance.now() - began,
    async memory() {
      child.send("memory");
      return (await once(child, "message"))[0];
    },
    async stop() {
      child.kill();
      await once(child, "exit");
      children.delete(child);
    },
  };
}

export function startOurs(files, ...flags) {
  return start(["server.js", "--port", "0", "--log-level", "silent", "--responses", folderOf(files), ...flags]);
}

/** A scenario of that many one-word deltas. */
export function scenarioOf(deltas, delay) {
  const text = Array.from({ length: deltas }, (_, index) => `word${index}`).join(" ");
  return { "bench.json": JSON.stringify({ delay, steps: [{ text }] }) };
}

/** Starts the peer with the very events that our server sends. */
export async function startPeer(ours, delay) {
  const body = await (await fetch(ours.url, { method: "POST", body: question() })).text();
  const frames = body.split("\n\n").filter(Boolean);
  // Both servers stamp the time as they send.
  const events = frames.map((frame) => ({ ...JSON.parse(frame.slice("data: ".length)), timestamp: undefined }));
  const file = join(folderOf({ "events.json": JSON.stringify(events) }), "events.json");
  return start(["bench/peer.js", file, String(delay)]);
}
