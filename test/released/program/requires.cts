// The types that `require` finds. This file is compiled, never run.
import { defineScenario, type Mock, type MockMiddleware, mockMiddleware, startMock } from "agui-mock";
import { type BrowserMock, createMock } from "agui-mock/browser";
import { expect, test } from "agui-mock/playwright";

startMock({ scenarios: { a: defineScenario({ steps: [{ text: "a" }] }) } }) satisfies Promise<Mock>;
mockMiddleware({ paths: ["/a"] }) satisfies MockMiddleware;
createMock({ seed: 1 }) satisfies BrowserMock;
test("a page", ({ mock }) => expect(mock.runs()).toEqual([]));
