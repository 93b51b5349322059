// Inputs that once stalled or ended the mock, each at two sizes, under a heap of 512 MB.
import { folderOf, start } from "./servers.js";

const RUN = "/api/copilotkit/agent/default/run";
const user = (content, id = "m") => ({ id, role: "user", content });

function startSmall(files) {
  const flags = ["--port", "0", "--log-level", "silent", "--speed", "instant", "--responses", folderOf(files)];
  return start(["--max-old-space-size=512", "server.js", ...flags]);
}

async function timed(url, input) {
  const body = JSON.stringify({ threadId: crypto.randomUUID(), runId: "r", messages: [user("bench")], ...input });
  const began = performance.now();
  const text = await (await fetch(url, { method: "POST", body })).text();
  if (!text.slice(-400).includes("RUN_FINISHED")) throw new Error(`Expected RUN_FINISHED, got: …${text.slice(-200)}`);
  return performance.now() - began;
}

async function runTime(files, path, input) {
  const server = await startSmall(files);
  const times = [];
  for (let round = 0; round < 3; round++) times.push(await timed(server.url + path, input));
  await server.stop();
  return times.toSorted((a, b) => a - b)[1];
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const GROWTH = {
  "6,000 state patches on CopilotKit's route": (part) => {
    const patches = times(6000 * part, (index) => ({ patch: [{ op: "add", path: "/items/-", value: index }] }));
    return runTime({ "bench.json": JSON.stringify({ steps: [{ state: { items: [] } }, ...patches] }) }, RUN);
  },
  "A state of 24 MB on CopilotKit's route": (part) =>
    runTime({}, RUN, { state: { rows: times(240_000 * part, (id) => ({ id, text: "x".repeat(78) })) } }),
  "A request of 2,000 turns, each with a tool call": (part) => {
    const turns = times(2000 * part, (index) => [
      user("Hi", `u${index}`),
      {
        id: `a${index}`,
        role: "assistant",
        toolCalls: [{ id: `c${index}`, function: { name: "t", arguments: "{}" } }],
      },
      { id: `t${index}`, role: "tool", toolCallId: `c${index}`, content: "ok" },
    ]);
    return runTime({}, "/agent", { messages: [...turns.flat(), user("bench")] });
  },
  async "Loading 3,000 scenarios with patterns and examples"(part) {
    const fileOf = (index) => [
      `s${index}.yaml`,
      `example: case ${index}\nwhen: { pattern: '^case ${index}$' }\nsteps: [text: Hi]`,
    ];
    const server = await startSmall(Object.fromEntries(times(3000 * part, fileOf)));
    await server.stop();
    return server.startMs;
  },
};

async function attachments() {
  const server = await startSmall({});
  const source = { type: "data", mimeType: "application/pdf", value: "A".repeat(26_700_000) };
  const heaps = [];
  for (let count = 1; count <= 20; count++) {
    await timed(server.url + RUN, { messages: [user([{ type: "document", source }])] });
    if (count % 5 === 0) heaps.push((await server.memory()).heapMb);
  }
  await server.stop();
  const figure = `${heaps.map((heap) => heap.toFixed(1)).join(", ")} MB`;
  return [
    "Heap after each 5 of 20 requests with a file of 20 MB",
    figure,
    "the last within 5% of the second",
    heaps[3] <= 1.05 * heaps[1],
  ];
}

export async function limits() {
  const rows = [];
  for (const [measure, timeAt] of Object.entries(GROWTH)) {
    const [tenth, whole] = [await timeAt(0.1), await timeAt(1)];
    const figure = `${whole.toFixed(0)} ms, ${(whole / tenth).toFixed(1)} times a tenth of it`;
    rows.push([measure, figure, "at most 10 times", whole <= 10 * tenth]);
  }
  return [...rows, await attachments()];
}
