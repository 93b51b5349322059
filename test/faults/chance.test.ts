import { expect, test } from "vitest";
import { mockFor, post, runInput } from "../support/mock.js";

async function struck(options, prompts) {
  const mock = await mockFor({ scenarios: { default: "One two." }, ...options });
  for (const prompt of prompts) await (await post(`${mock.url}/agent`, runInput(prompt))).text();
  return mock.runs().map(({ faults }) => faults.join());
}

test("under a seed, a fault with a chance strikes its share of requests, and the same ones again", async () => {
  const prompts = Array.from({ length: 200 }, (_, index) => `Question ${index}`);
  const options = { seed: 5, faults: "fail@25% http=429@10%" };
  const faults = await struck(options, prompts);
  const share = (fault) => faults.filter((one) => one.includes(fault)).length / prompts.length;
  expect([share("fail"), share("http=429")]).toEqual([expect.closeTo(0.25, 0.7), expect.closeTo(0.1, 0.8)]);
  expect(await struck(options, prompts)).toEqual(faults);
});

test("a chance can be typed, and two that contradict each other never strike together", async () => {
  expect(await struck({}, ["Hi #fail@0%", "Hi #fail@100%", "Hi #fail@100% #cut@100%"])).toEqual(["", "fail", "fail"]);
});

test("a wrong chance is refused with an example", async () => {
  await expect(mockFor({ faults: "fail@150%" })).rejects.toThrow("For example: fail@10%");
});
