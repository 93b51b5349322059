import { execFile } from "node:child_process";
import { Agent } from "node:http";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { firstByte, keepBusy, median, percentile, question, timeRun } from "./load.js";
import { folderOf, scenarioOf, start, startOurs, startPeer } from "./servers.js";

/** RUN_STARTED, the message's start and end, and RUN_FINISHED. */
export const AROUND = 4;

const WARM_UP_ROUNDS = 3;

export async function throughput() {
  const ours = await startOurs(scenarioOf(200, 0));
  const peer = await startPeer(ours, 0);
  const rates = [[], []];
  // Rounds are short and many, because a virtual machine's speed can halve from one second to the next.
  for (let round = -WARM_UP_ROUNDS; round < 25; round++) {
    for (const [index, { url }] of [ours, peer].entries()) {
      const rate = await keepBusy(url, 200 + AROUND, (_, elapsed) => elapsed < 1000);
      if (round >= 0) rates[index].push(rate);
    }
  }
  const underWrk = [[], []];
  for (let round = 0; round < 7; round++) {
    for (const [index, { url }] of [ours, peer].entries()) underWrk[index].push(await wrkRate(url));
  }
  await Promise.all([ours.stop(), peer.stop()]);
  const rowOf = (measure, [own, other]) => {
    const figure = `${own.toFixed(0)} against ${other.toFixed(0)}: ${(own / other).toFixed(2)} times`;
    return [measure, figure, "at least 1.5 times", own >= 1.5 * other];
  };
  return [rowOf("Unpaced runs a second", rates.map(median)), rowOf("The same, under wrk", underWrk.map(median))];
}

async function wrkRate(url) {
  const script = `wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\nwrk.body = [==[${question()}]==]`;
  const args = ["-t1", "-c16", "-d2s", "-s", join(folderOf({ "run.lua": script }), "run.lua"), url];
  const { stdout } = await promisify(execFile)("wrk", args).catch((cause) => {
    throw new Error("This benchmark needs wrk: apt-get install wrk", { cause });
  });
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Error(`wrk met errors:\n${stdout}`);
  return Number(/Requests\/sec: +([\d.]+)/.exec(stdout)[1]);
}

const STREAMS = 2000;
const DELAY = 20;
const SCHEDULE = (100 + AROUND - 1) * DELAY;

/** The streams open evenly over this many milliseconds. */
const RAMP = 1500;

async function openStreams({ url }) {
  const agent = new Agent({ maxSockets: Number.POSITIVE_INFINITY });
  const began = performance.now();
  const runs = [];
  while (runs.length < STREAMS) {
    const due = Math.min(STREAMS, ((performance.now() - began) / RAMP) * STREAMS);
    while (runs.length < due) runs.push(timeRun(url, question(), 100 + AROUND, agent));
    await sleep(1);
  }
  return percentile(await Promise.all(runs), 0.99) / SCHEDULE;
}

export async function streams() {
  const ours = await startOurs(scenarioOf(100, DELAY));
  const peer = await startPeer(ours, DELAY);
  const bare = await start(["bench/bare.js", String(100 + AROUND), String(SCHEDULE)]);
  const late = [[], [], []];
  for (let round = 0; round < 3; round++) {
    for (const [index, server] of [ours, peer, bare].entries()) late[index].push(await openStreams(server));
  }
  const [own, other, least] = late.map(median);
  const figure = `${own.toFixed(2)} times the schedule, against ${other.toFixed(2)} (bare: ${least.toFixed(2)})`;
  const [ownMb, otherMb] = [(await ours.memory()).peakMb, (await peer.memory()).peakMb];
  await Promise.all([ours.stop(), peer.stop(), bare.stop()]);
  return [
    ["2,000 streams opened over 1.5 s, 99th percentile", figure, "at most a third as late", own - 1 <= (other - 1) / 3],
    ["2,000 streams, peak memory", `${ownMb.toFixed(0)} MB against ${otherMb.toFixed(0)}`, "under 350 MB", ownMb < 350],
  ];
}

export async function startUp() {
  const config = JSON.stringify({ agui: { fixtures: [{ match: { message: "bench" }, text: "Hello" }] } });
  const peer = [
    "bench/node_modules/@copilotkit/aimock/dist/aimock-cli.js",
    "--config",
    join(folderOf({ "c.json": config }), "c.json"),
  ];
  const times = [[], []];
  for (let round = 0; round < 21; round++) {
    for (const [index, args] of [["server.js"], peer].entries()) {
      const began = performance.now();
      const server = await start([...args, "--port", "0"], { probe: false });
      await firstByte(server.url + ["/agent", "/agui"][index]);
      times[index].push(performance.now() - began);
      await server.stop();
    }
  }
  const [own, other] = times.map(median);
  const figure = `${own.toFixed(0)} ms against ${other.toFixed(0)}: ${(own / other).toFixed(2)} times`;
  return [["Spawn to the first answer's first byte", figure, "at most 1.5 times", own <= 1.5 * other]];
}
