import { once } from "node:events";
import express from "express";
import { expect, onTestFinished, test } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { post, runInput } from "../support/mock.js";

test.each([
  [false, 200, "Lisbon"],
  [true, 400, "Content-Type: application/json"],
])(
  "JSON that a form parser (extended: %s) has read is understood, or the cause is named",
  async (extended, status, text) => {
    const mock = mockMiddleware({ speed: "instant", logLevel: "silent", responses: [] });
    const server = express().use(express.urlencoded({ extended }), mock).listen(0, "127.0.0.1");
    onTestFinished(() => mock.close().then(() => server.close()));
    await once(server, "listening");
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    const reply = await post(`http://127.0.0.1:${server.address().port}/agent`, runInput("weather & a=b"), { headers });
    expect([reply.status, await reply.text()]).toEqual([status, expect.stringContaining(text)]);
  },
);
