import { createRequire } from "node:module";
import { expect, test } from "vitest";
import * as esm from "../../dist/esm/browser.js";
import { mockFor, post, runInput } from "../support/mock.js";

const cjs = createRequire(import.meta.url)("../../dist/cjs/browser.js");
const tools = [{ name: "map", parameters: { type: "object", properties: { city: { type: "string" } } } }];

test.each(["#long", "#tool=map"])(
  "what %s loads on first use gives the server's bytes in both builds",
  async (prompt) => {
    const body = JSON.stringify(runInput(prompt, { tools }));
    const expected = await (await post(`${(await mockFor({ seed: 1 })).url}/agent`, body)).text();
    for (const { createMock } of [esm, cjs]) {
      const response = await createMock({ seed: 1, speed: "instant" }).fetch("/agent", { method: "POST", body });
      expect(await response.text()).toBe(expected);
    }
  },
);
