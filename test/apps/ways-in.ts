import express from "express";
import { onTestFinished } from "vitest";
import { mockMiddleware } from "../../src/index.js";
import { listening } from "../support/listening.js";
import { mockFor } from "../support/mock.js";

/** Each makes a mock from options, and gives it with a `fetch` that takes a path. */
export const IN_NODE = {
  async server(options) {
    const mock = await mockFor(options);
    return { mock, fetch: (path, init?) => fetch(mock.url + path, init) };
  },
  async middleware(options) {
    const mock = mockMiddleware({ speed: "instant", responses: [], logLevel: "silent", ...options });
    onTestFinished(() => mock.close());
    const { url } = await listening(express().use(mock));
    return { mock, fetch: (path, init?) => fetch(url + path, init) };
  },
};
