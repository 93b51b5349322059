import { once } from "node:events";
import { Agent, request } from "node:http";

export function question(history = []) {
  const messages = [...history, { id: "m", role: "user", content: "bench" }];
  return JSON.stringify({ threadId: "t", runId: "r", messages, tools: [], context: [], state: {}, forwardedProps: {} });
}

const FRAME_END = Buffer.from("\n\n");

/** One run, in milliseconds. It fails unless exactly `events` frames came, ending with RUN_FINISHED. */
export function timeRun(url, body, events, agent) {
  const began = performance.now();
  return new Promise((resolve, reject) => {
    const headers = { "content-type": "application/json" };
    const outgoing = request(url, { method: "POST", agent, headers }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => {
        const took = performance.now() - began;
        const all = Buffer.concat(chunks);
        let count = 0;
        for (let at = all.indexOf(FRAME_END); at !== -1; at = all.indexOf(FRAME_END, at + 2)) count++;
        if (count === events && all.subarray(-300).includes("RUN_FINISHED")) resolve(took);
        else reject(new Error(`Expected ${events} events and RUN_FINISHED, got ${count}: …${all.subarray(-200)}`));
      });
    });
    outgoing.on("error", reject).end(body);
  });
}

/** Resolves at the first bytes of a run, and fails unless they are its start. */
export async function firstByte(url) {
  const outgoing = request(url, { method: "POST", agent: false, headers: { "content-type": "application/json" } });
  const [response] = await once(outgoing.end(question()), "response");
  const [bytes] = await once(response, "data");
  outgoing.destroy();
  if (!bytes.includes("RUN_STARTED")) throw new Error(`Expected RUN_STARTED from ${url}, got: ${bytes}`);
}

/** Keeps 16 connections busy while `goOn(runsStarted, milliseconds)` holds. Returns runs a second. */
export async function keepBusy(url, events, goOn) {
  const agent = new Agent({ keepAlive: true });
  const body = question();
  const began = performance.now();
  let runs = 0;
  const connection = async () => {
    while (goOn(runs, performance.now() - began)) {
      runs++;
      await timeRun(url, body, events, agent);
    }
  };
  await Promise.all(Array.from({ length: 16 }, connection));
  agent.destroy();
  return runs / ((performance.now() - began) / 1000);
}

export function percentile(values, fraction) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * fraction) - 1];
}

export const median = (values) => percentile(values, 0.5);
