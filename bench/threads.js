import { once } from "node:events";
import { Agent, request } from "node:http";
import { timeRun } from "./load.js";
import { scenarioOf, startOurs } from "./servers.js";
import { AROUND } from "./speed.js";

const DELTAS = 20;
const PARTS = 5;

function question(threadId, content) {
  const messages = [{ id: "m", role: "user", content }];
  return JSON.stringify({ threadId, runId: "r", messages, tools: [], context: [], state: {}, forwardedProps: {} });
}

/** Leaves at the first bytes of a run that never ends by itself. */
async function abandon(url, threadId) {
  const outgoing = request(url, { method: "POST", agent: false }).on("error", () => {});
  const [response] = await once(outgoing.end(question(threadId, "bench #pause")), "response");
  const [bytes] = await once(
    response.on("error", () => {}),
    "data",
  );
  // A reset frees the port at once, where an ordinary close would use up all the ports.
  outgoing.socket.resetAndDestroy();
  if (!bytes.includes("RUN_STARTED")) throw new Error(`Expected RUN_STARTED from ${url}, got: ${bytes}`);
}

/** Has `play` run `count` new threads, 16 at a time, and looks at the server's heap after each fifth of them. */
async function heapOver(what, count, play, path = "/api/copilotkit/agent/default/run") {
  const server = await startOurs(scenarioOf(DELTAS, 0));
  const url = server.url + path;
  const heaps = [];
  let started = 0;
  for (let part = 1; part <= PARTS; part++) {
    const connection = async () => {
      while (started < (count * part) / PARTS) await play(url, `thread-${started++}`);
    };
    await Promise.all(Array.from({ length: 16 }, connection));
    heaps.push((await server.memory()).heapMb);
  }
  await server.stop();
  const [part, all] = [count / PARTS, count].map((number) => number.toLocaleString("en"));
  return [
    `Heap after each ${part} of ${all} ${what}`,
    `${heaps.map((heap) => heap.toFixed(1)).join(", ")} MB`,
    "the last within 5% of the second",
    heaps.at(-1) <= 1.05 * heaps[1],
  ];
}

/** An answer and a follow-up. */
async function converse(url) {
  const ask = async (route, body) => {
    const text = await (await fetch(url + route, { method: "POST", body: JSON.stringify(body) })).text();
    if (!text.includes("RUN_FINISHED")) throw new Error(`Expected RUN_FINISHED from ${route}, got: ${text}`);
    return (name) => new RegExp(`"${name}":"(\\w+)"`).exec(text)[1];
  };
  const field = await ask("answer", { q: "bench" });
  await ask("follow-up", {
    q: "bench",
    conversationId: field("threadId"),
    conversationToken: field("conversationToken"),
  });
}

export async function threads(count = 50_000) {
  const agent = new Agent({ keepAlive: true });
  const finish = (url, threadId) => timeRun(url, question(threadId, "bench"), DELTAS + AROUND, agent);
  const finished = await heapOver("threads", count, finish);
  agent.destroy();
  const conversations = await heapOver("conversations", count, converse, "/orgs/a/agents/b/");
  return [conversations, finished, await heapOver("runs whose client has left", count, abandon)];
}
