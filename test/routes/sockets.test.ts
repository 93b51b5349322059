import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { networkInterfaces } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { mockFor, post, runInput } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { lastingTimers } from "../support/timers.js";

test("every loopback address of the machine connects", async () => {
  const { port } = new URL((await mockFor()).url);
  const hasIpv6 = Object.values(networkInterfaces()).some((list) => list.some(({ address }) => address === "::1"));
  for (const host of ["127.0.0.1", "localhost", ...(hasIpv6 ? ["[::1]"] : [])]) {
    expect((await fetch(`http://${host}:${port}/health`)).status, host).toBe(200);
  }
});

test("a stream goes on long after its request has been read", async () => {
  const { url } = await mockFor({ scenarios: { late: { steps: [{ wait: "300ms" }, { text: "Here." }] } } });
  const { text, complete } = await raw(`${url}/agent`, { body: runInput("late") });
  expect([complete, text]).toEqual([true, expect.stringContaining("RUN_FINISHED")]);
});

test.each([
  ["hourly", 2],
  ["hourly #wait=1h", 0],
  ["Hi #instant #stall=1h", expect.toSatisfy((count) => count > 2)],
  ["hourly #burst", 0],
  ["hourly #split", 2],
])("a client that leaves %s stops its run and its timers", async (prompt, sent) => {
  const hourly = { steps: [{ custom: "early", value: 1 }, { wait: "1h" }, { text: "Late." }] };
  const mock = await mockFor({ speed: 1, scenarios: { hourly } });
  const leave = new AbortController();
  const reply = post(`${mock.url}/agent`, runInput(prompt), { signal: leave.signal }).then((it) => it.text());
  await expect.poll(() => mock.runs()).toMatchObject([{ status: "streaming", events: { length: sent } }]);
  leave.abort();
  await expect(reply).rejects.toThrow("aborted");
  await expect.poll(() => mock.runs()[0].status).toBe("aborted");
  expect(await lastingTimers()).toBe(0);
});

test("a client that reads slowly holds the run back", async () => {
  // 60 MB, far more than the sockets' buffers take.
  const steps = Array.from({ length: 600 }, () => ({ custom: "blob", value: "{{body.blob}}" }));
  const mock = await mockFor({ scenarios: { flood: { steps } } });
  const open = async () => {
    const outgoing = request(`${mock.url}/agent`, { method: "POST", agent: false });
    return (await once(outgoing.end(JSON.stringify(runInput("flood", { blob: "x".repeat(1e5) }))), "response"))[0];
  };
  const sizeOf = (response) => response.reduce((size, bytes) => size + bytes.length, 0);
  const statuses = () => mock.runs().map(({ status }) => status);
  const unread = await open();
  // A later run that is read to its end shows that the first has had time enough.
  await sizeOf(await open());
  await expect.poll(statuses).toEqual(["streaming", "finished"]);
  expect(await sizeOf(unread)).toBeGreaterThan(6e7);
  await expect.poll(statuses).toEqual(["finished", "finished"]);
});

test("a client that leaves half-way through its body starts no run", async () => {
  const mock = await mockFor();
  const socket = connect(new URL(mock.url).port, "127.0.0.1");
  onTestFinished(() => socket.destroy());
  socket.end('POST /agent HTTP/1.1\r\nHost: localhost\r\nContent-Length: 500\r\n\r\n{"messages":').resume();
  await once(socket, "close");
  expect([(await fetch(`${mock.url}/health`)).status, mock.runs()]).toEqual([200, []]);
});

test.each([
  [17_000, 200, "RUN_FINISHED"],
  [300_000, 431, "cookies"],
])("a cookie of %i bytes gets a %i", async (size, status, words) => {
  const { url } = await mockFor();
  const reply = await post(`${url}/agent`, runInput("Hi"), { headers: { cookie: `a=${"x".repeat(size)}` } });
  expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(words)]);
});
