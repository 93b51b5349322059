import { expect, onTestFinished, test, vi } from "vitest";
import { inspectLive } from "../../src/features/check/live.js";
import { ProgressWatch } from "../../src/features/check/progress.js";
import { backendOf, custom, run, START, sse } from "./streams.js";

test.each([
  ["comments before any event", 200, "", ": ping\n\n", "silent for 3000 ms"],
  ["comments in a run", 200, sse([START]), ": ping\n\n", "silent for 3000 ms"],
  ["comments after the run", 200, sse(run()), ": ping\n\n", "stays open"],
  ["events after the run", 200, sse(run()), sse([custom("ping", 1)]), "stays open"],
  ["frames that are no events", 200, sse([START]), sse(["ping", { type: "PING" }]), "silent for 3000 ms"],
  ["an error's body", 500, "", ".", "silent for 3000 ms"],
])("endless %s end the check", async (_, status, start, ping, words) => {
  const { url } = await backendOf((response) => {
    response.writeHead(status).write(start);
    const timer = setInterval(() => response.write(ping), 20);
    response.on("close", () => clearInterval(timer));
  });
  const { list } = await inspectLive({ url: new URL(url), headers: {}, body: {}, timeout: 3000 }, "Hi");
  expect(list.at(-1)).toMatchObject({ rule: "http", message: expect.stringContaining(words) });
});

test("events keep a reply alive, but not for ever", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const watch = new ProgressWatch(60_000);
  let seconds = 0;
  for (; !watch.signal.aborted && seconds < 3600; seconds += 30) {
    watch.see(custom("beat", 1));
    vi.advanceTimersByTime(30_000);
  }
  expect(seconds).toBe(600);
});
