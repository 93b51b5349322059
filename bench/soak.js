import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "rolldown";
import { keepBusy, question } from "./load.js";
import { folderOf, ROOT, scenarioOf, startOurs } from "./servers.js";
import { AROUND } from "./speed.js";

/** The journal cannot be switched off, so its bookkeeping is timed alone, on the frames of a real run. */
async function microsecondsARun(frames) {
  const file = join(folderOf({}), "journal.mjs");
  await build({ input: join(ROOT, "src/core/engine/journal.ts"), output: { file } });
  const journal = new (await import(pathToFileURL(file))).Journal();
  const request = { path: "/", headers: { host: "localhost", "content-type": "application/json" }, body: question() };
  const began = performance.now();
  for (let run = 0; run < 50_000; run++) {
    const id = `req_${run}`;
    journal.open({ id, status: "finished" }, request);
    journal.record(id, frames);
    journal.close(id);
  }
  return (performance.now() - began) / 50;
}

export async function soak() {
  const server = await startOurs(scenarioOf(200, 0));
  const heaps = [];
  for (let part = 0; part < 5; part++) {
    await keepBusy(server.url, 200 + AROUND, (runs) => runs < 10_000);
    heaps.push((await server.memory()).heapMb);
  }
  await fetch(`${server.url}/__mock/runs`, { method: "DELETE" });
  const held = heaps[4] - (await server.memory()).heapMb;
  const frames = await (await fetch(server.url, { method: "POST", body: question() })).text();
  await server.stop();
  return [
    [
      "Heap after each 10,000 of 50,000 runs",
      `${heaps.map((heap) => heap.toFixed(1)).join(", ")} MB`,
      "the last within 5% of the second",
      heaps[4] <= 1.05 * heaps[1],
    ],
    [
      "The journal's cost",
      `${(await microsecondsARun(frames)).toFixed(1)} µs a run, and ${held.toFixed(0)} MB when full`,
    ],
  ];
}
