import { expect, test } from "vitest";
import { SAMPLE_TURN } from "../../src/core/scenarios/check-branches.js";
import { awaited } from "../../src/core/steps/context.js";
import { createContext } from "../../src/core/steps/play.js";
import { text } from "../../src/core/steps/text.js";

test("where no work is done, as at load, a step ends at its first wait and the next one plays", ({
  onTestFinished,
}) => {
  const { play } = text;
  onTestFinished(() => void Object.assign(text, { play }));
  text.play = function* (step, context) {
    yield* awaited(async () => {});
    yield* play(step, context);
  };
  const context = createContext({ turn: SAMPLE_TURN, newId: (prefix) => prefix });
  const outputs = [...context.play([{ text: "Late" }, { custom: "next" }])];
  expect(outputs.filter((output) => typeof output === "object")).toMatchObject([{ type: "CUSTOM", name: "next" }]);
});
