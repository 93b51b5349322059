import { Agent } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { keepBusy, median, percentile, question, timeRun } from "./load.js";
import { folderOf, scenarioOf, start, startOurs, startPeer } from "./servers.js";

/** RUN_STARTED, the message's start and end, and RUN_FINISHED. */
export const AROUND = 4;

export async function throughput() {
  const ours = await startOurs(scenarioOf(200, 0));
  const peer = await startPeer(ours, 0);
  const rates = [[], []];
  for (let round = 0; round < 4; round++) {
    for (const [index, { url }] of [ours, peer].entries()) {
      const rate = await keepBusy(url, 200 + AROUND, (_, elapsed) => elapsed < 3000);
      // The first round warms up.
      if (round > 0) rates[index].push(rate);
    }
  }
  await Promise.all([ours.stop(), peer.stop()]);
  const [own, other] = rates.map(median);
  const figure = `${own.toFixed(0)} against ${other.toFixed(0)}: ${(own / other).toFixed(2)} times`;
  return [["Unpaced runs a second", figure, "at least 1.5 times", own >= 1.5 * other]];
}

const STREAMS = 2000;
const DELAY = 20;
const SCHEDULE = (100 + AROUND - 1) * DELAY;

/** Opens the streams evenly over `ramp` milliseconds. */
async function openStreams({ url }, ramp) {
  const agent = new Agent({ maxSockets: Number.POSITIVE_INFINITY });
  const began = performance.now();
  const runs = [];
  while (runs.length < STREAMS) {
    const due = ramp ? Math.min(STREAMS, ((performance.now() - began) / ramp) * STREAMS) : STREAMS;
    while (runs.length < due) runs.push(timeRun(url, question(), 100 + AROUND, agent));
    await sleep(1);
  }
  return percentile(await Promise.all(runs), 0.99) / SCHEDULE;
}

export async function streams() {
  const ours = await startOurs(scenarioOf(100, DELAY));
  const peer = await startPeer(ours, DELAY);
  const bare = await start(["bench/bare.js", String(100 + AROUND), String(SCHEDULE)]);
  const rows = [];
  for (const [name, ramp] of [
    ["opened at once", 0],
    ["opened over 1.5 s", 1500],
  ]) {
    const late = [[], [], []];
    for (let round = 0; round < 3; round++) {
      for (const [index, server] of [ours, peer, bare].entries()) late[index].push(await openStreams(server, ramp));
    }
    const [own, other, least] = late.map(median);
    const figure = `${own.toFixed(2)} times the schedule, against ${other.toFixed(2)} (bare: ${least.toFixed(2)})`;
    rows.push([`2,000 streams ${name}, 99th percentile`, figure, "at most 1.15", own <= 1.15]);
  }
  const [own, other] = [(await ours.memory()).peakMb, (await peer.memory()).peakMb];
  await Promise.all([ours.stop(), peer.stop(), bare.stop()]);
  return [
    ...rows,
    ["2,000 streams, peak memory", `${own.toFixed(0)} MB against ${other.toFixed(0)}`, "under 250 MB", own < 250],
  ];
}

export async function startUp() {
  const config = JSON.stringify({ agui: { fixtures: [{ match: { message: "bench" }, text: "Hello" }] } });
  const peer = [
    "node_modules/@copilotkit/aimock/dist/aimock-cli.js",
    "--config",
    join(folderOf({ "c.json": config }), "c.json"),
  ];
  const times = [[], []];
  for (let round = 0; round < 21; round++) {
    for (const [index, args] of [["server.js"], peer].entries()) {
      const server = await start([...args, "--port", "0"], { probe: false });
      times[index].push(server.startMs);
      await server.stop();
    }
  }
  const [own, other] = times.map(median);
  const figure = `${own.toFixed(0)} ms against ${other.toFixed(0)}: ${(own / other).toFixed(2)} times`;
  return [["Spawn to listening", figure, "at most 1.25 times", own <= 1.25 * other]];
}
