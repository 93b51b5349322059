import express from "express";
import { expect, onTestFinished, test, vi } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { listening } from "../support/listening.js";
import { ask, post, runInput, textOf } from "../support/mock.js";

/** A mock whose first request passes through `sabotage`, with all that it writes to stderr. */
async function brokenOnce(sabotage) {
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => write.mockRestore());
  const mock = mockMiddleware({ speed: "instant", responses: [], scenarios: { default: "Fine." } });
  onTestFinished(() => mock.close());
  const once = vi.fn().mockImplementationOnce(sabotage);
  const app = express().use(
    express.json(),
    (request, response, next) => {
      once(request, response);
      next();
    },
    mock,
  );
  return { ...(await listening(app)), runs: mock.runs, log: () => write.mock.calls.map(([text]) => text).join("") };
}

function thrower(error) {
  return () => {
    throw error;
  };
}

test.each([
  ["a TypeError", new TypeError("a bug")],
  ["a SyntaxError", new SyntaxError("a bug")],
  ["an error with a 4xx status", Object.assign(new Error("a bug"), { status: 400 })],
])("%s before the reply is a 500 that blames the mock, and its stack is logged", async (_, error) => {
  const mock = await brokenOnce((request) => Object.assign(request, { body: { toJSON: thrower(error) } }));
  const response = await post(`${mock.url}/agent`, runInput("Hi"));
  expect([response.status, (await response.json()).error]).toMatchObject([
    500,
    { code: "internal_error", message: "The mock failed: a bug" },
  ]);
  for (const line of error.stack.split("\n")) expect(mock.log()).toContain(line);
  expect(textOf(await ask(mock, "Hi"))).toBe("Fine.");
});

test("an error in mid-run breaks the stream, fails the run in the journal, and its stack is logged", async () => {
  const error = new TypeError("a bug");
  const mock = await brokenOnce((_, response) => Object.assign(response, { end: thrower(error) }));
  await expect(ask(mock, "Hi")).rejects.toThrow(TypeError);
  expect(mock.runs()).toMatchObject([{ status: "failed", ending: expect.stringMatching(/^the mock failed: .*a bug/) }]);
  for (const line of error.stack.split("\n")) expect(mock.log()).toContain(line);
  expect(textOf(await ask(mock, "Hi"))).toBe("Fine.");
});
