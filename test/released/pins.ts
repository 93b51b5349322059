import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { expect } from "vitest";

const PATHS = {
  agent: "/agent",
  "agent-0.0": "/agent",
  answer: "/orgs/acme/agents/help/answer",
  "follow-up": "/orgs/acme/agents/help/follow-up",
};
const PINNED_HEADER = /^(content-type|cache-control|retry-after|x-accel-buffering|access-control-.*)$/;
const AT_ONCE = 24;

export const readPins = (name) =>
  readFileSync(new URL(`pins/${name}.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Seeded ids come from the body, so a change here changes every pinned value. */
function bodyOf({ on, say, results = [], body }) {
  if (on === "answer") return { q: say, ...body };
  if (on === "follow-up") return { q: say, conversationId: "c1", ...body };
  const messages = [
    { id: "m1", role: "user", content: say },
    ...results.map(([toolCallId, content], index) => ({ id: `r${index}`, role: "tool", toolCallId, content })),
  ];
  return { threadId: "t1", runId: "r1", ...(on === "agent" && { protocolVersion: "1.0" }), messages, ...body };
}

/** The reply as text: its status, its headers, its body, and whether the connection broke. */
function exchange(url, pin) {
  // Fixtures quote the Host header, which would otherwise hold a different port each time.
  const headers = { host: "localhost:3000", origin: "http://localhost:5173", ...pin.headers };
  return new Promise((resolve, reject) => {
    request(url + (pin.path ?? PATHS[pin.on]), { method: "POST", headers }, (response) => {
      const chunks = [];
      const head = Object.entries(response.headers)
        .filter(([name]) => PINNED_HEADER.test(name))
        .map(([name, value]) => `${name}: ${value}\n`)
        .sort();
      response.on("data", (chunk) => chunks.push(chunk));
      // A broken connection shows in `complete`.
      response.on("error", () => {});
      response.on("close", () => {
        resolve(
          `${response.statusCode}\n${head.join("")}\n${Buffer.concat(chunks)}${response.complete ? "" : "(broken)"}`,
        );
      });
    })
      .on("error", reject)
      .end(JSON.stringify(bodyOf(pin)));
  });
}

async function play(mock, pin) {
  let reply = "";
  for (let time = 0; time < (pin.times ?? 1); time++) {
    const resumed = pin.pauses && mock.paused({ timeout: 30_000 }).then((run) => run.resume());
    const [text] = await Promise.all([exchange(mock.url, pin), resumed]);
    reply += text;
  }
  const hash = createHash("sha256").update(reply).digest("hex").slice(0, 12);
  return { pin, reply, gives: `${reply.slice(0, 3)} ${Buffer.byteLength(reply)}B ${hash}` };
}

/** Sends every case of `pins/<name>.jsonl`, and fails with the actual replies of those that have changed. */
export async function expectPinned(mock, name) {
  const pins = readPins(name);
  const played = [];
  const queue = pins.entries();
  const work = async () => {
    for (const [index, pin] of queue) played[index] = await play(mock, pin);
  };
  await Promise.all(Array.from({ length: AT_ONCE }, work));

  const changed = played.filter(({ pin, gives }) => pin.gives !== gives);
  if (process.env.REPIN) {
    const lines = played.map(({ pin, gives }) => `${JSON.stringify({ ...pin, gives })}\n`);
    writeFileSync(new URL(`pins/${name}.jsonl`, import.meta.url), lines.join(""));
  }
  const shown = changed.toSorted((a, b) => a.reply.length - b.reply.length).slice(0, 3);
  const report = [
    `${changed.length} of ${pins.length} cases in pins/${name}.jsonl have changed.`,
    ...changed.slice(0, 40).map(({ pin }) => `  line ${pins.indexOf(pin) + 1}: ${pin.on} ${pin.say}`),
    ...shown.map(({ pin, gives, reply }) => `\n${JSON.stringify(pin)}\nnow gives ${gives}:\n${reply}`),
  ];
  expect(changed.length, report.join("\n")).toBe(0);
}
