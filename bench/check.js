import { spawnSync } from "node:child_process";
import { appendFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { folderOf, ROOT } from "./servers.js";

// Sampled, because a child's maxRSS starts at its parent's size.
const PEAK = `data:text/javascript,
  let peak = 0;
  const sample = () => (peak = Math.max(peak, process.memoryUsage.rss()));
  setInterval(sample, 10).unref();
  process.on("exit", () => console.error(sample()));`;

/** One exchange of a long run. Its ids are new and its patch makes the state grow, so the check has much to remember. */
function exchange(number) {
  const [messageId, toolCallId] = [`message-${number}`, `call-${number}`];
  const content = (_, word) => ({ type: "TEXT_MESSAGE_CONTENT", messageId, delta: `word${word} é ` });
  return [
    { type: "TEXT_MESSAGE_START", messageId, role: "assistant" },
    ...Array.from({ length: 20 }, content),
    { type: "TEXT_MESSAGE_END", messageId },
    { type: "TOOL_CALL_CHUNK", toolCallId, toolCallName: "search", delta: '{"query":"refunds"}' },
    { type: "TOOL_CALL_RESULT", toolCallId, messageId: `result-${number}`, content: '{"hits":3}' },
    { type: "STATE_DELTA", delta: [{ op: "add", path: "/seen/-", value: { number } }] },
  ].map((event) => ({ ...event, timestamp: 1_735_689_600_000 + number }));
}

const FORMS = {
  "JSON Lines": { start: "", between: "\n", end: "\n" },
  SSE: { start: "data: ", between: "\n\ndata: ", end: "\n\n" },
  "SSE in a log": { start: "web | data: ", between: "\nweb | \nweb | data: ", end: "\n" },
  "a JSON array on one line": { start: "[", between: ",", end: "]" },
};

function measure({ start, between, end }, megabytes) {
  const file = join(folderOf({}), "long.jsonl");
  const ids = { threadId: "thread", runId: "run" };
  const textOf = (events) => events.map((event) => JSON.stringify(event) + between).join("");
  const opening = [
    { type: "RUN_STARTED", ...ids },
    { type: "STATE_SNAPSHOT", snapshot: { seen: [] } },
  ];
  appendFileSync(file, start + textOf(opening));
  for (let number = 0; statSync(file).size < megabytes * 1e6; number += 50) {
    appendFileSync(file, textOf(Array.from({ length: 50 }, (_, index) => exchange(number + index)).flat()));
  }
  appendFileSync(file, JSON.stringify({ type: "RUN_FINISHED", ...ids }) + end);

  const began = performance.now();
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", PEAK, "bin/agui-mock.js", "check", file],
    {
      cwd: ROOT,
      encoding: "utf8",
    },
  );
  const seconds = (performance.now() - began) / 1000;
  rmSync(file);
  if (status !== 0) throw new Error(`check refused a legal recording: ${stdout}${stderr}`);
  return { seconds, peakMb: Number(stderr) / 1e6 };
}

export function check() {
  return Object.entries(FORMS).map(([name, form]) => {
    const [small, large] = [measure(form, 10), measure(form, 100)];
    const growth = large.seconds / small.seconds;
    return [
      `Checking 100 MB as ${name}`,
      `${large.peakMb.toFixed(0)} MB at the peak; ${large.seconds.toFixed(1)} s, ${growth.toFixed(1)} times the time for 10 MB`,
      "under 250 MB, and at most 10 times",
      large.peakMb < 250 && growth <= 10,
    ];
  });
}
