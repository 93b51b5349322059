import { request } from "node:http";
import { expect, test } from "vitest";
import { JOURNAL_LIMITS } from "../../src/core/engine/journal.js";
import { mockFor, parseEvents, runInput } from "../support/mock.js";
import { raw } from "../support/raw.js";
import { lastingTimers } from "../support/timers.js";

test("1,000 paused runs whose clients leave are all freed, and the journal says what it dropped", async () => {
  const mock = await mockFor({ scenarios: { default: "One two three four." } });
  const clients = [];
  while (clients.length < 1000) {
    const outgoing = request(`${mock.url}/agent`, { method: "POST", agent: false }).on("error", () => {});
    clients.push(outgoing.end(JSON.stringify(runInput("#pause"))));
    await mock.paused({ timeout: 30_000 });
  }
  expect(mock.runs().filter(({ status }) => status === "paused")).toHaveLength(1000);
  for (const client of clients) client.destroy();
  await expect.poll(() => [...new Set(mock.runs().map(({ status }) => status))]).toEqual(["aborted"]);
  expect(mock.runs()).toHaveLength(JOURNAL_LIMITS.runs);
  expect(mock.runs()[0].truncated).toEqual(["500 earlier runs were dropped to make room."]);
  expect(await lastingTimers()).toBe(0);
});

test("the journal is bounded in bytes, and says what it cut", async () => {
  const echo = (length) => ({ steps: Array.from({ length }, () => ({ custom: "blob", value: "{{body.blob}}" })) });
  const mock = await mockFor({ scenarios: { three: echo(3), five: echo(5) } });
  const send = (prompt, size) => raw(`${mock.url}/agent`, { body: runInput(prompt, { blob: "x".repeat(size) }) });
  expect(parseEvents((await send("five", 1.1e6)).text)).toHaveLength(7);
  expect(mock.runs()).toMatchObject([
    {
      request: { threadId: "t1", blob: "[1100000 characters, too large to keep]" },
      events: { length: 4 },
      truncated: { length: 2 },
    },
  ]);
  for (let count = 0; count < 12; count++) await send("three", 9e5);
  expect(JSON.stringify(mock.runs()).length).toBeLessThan(JOURNAL_LIMITS.total);
  expect(mock.runs()[0].truncated[0]).toMatch(/earlier runs were dropped/);
});
