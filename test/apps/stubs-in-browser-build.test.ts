import { describe } from "vitest";
import { createMock } from "../../dist/esm/browser.js";
import { testStubsAndSteering } from "./same-everywhere.js";

describe("in the browser build", () => {
  testStubsAndSteering((options) => {
    const mock = createMock({ speed: "instant", ...options });
    return { mock, fetch: mock.fetch };
  });
});
