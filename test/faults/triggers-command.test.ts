import { expect, test } from "vitest";
import { listFaults } from "../../src/core/faults/index.js";
import { cli } from "../support/cli.js";
import { ask, mockFor, textOf } from "../support/mock.js";

test("#help, list and /__mock/triggers each have every fault", async () => {
  const mock = await mockFor();
  const [help, { stdout }] = [textOf(await ask(mock, "#help")), await cli(["list"])];
  const triggers = await (await fetch(`${mock.url}/__mock/triggers`)).json();
  expect(triggers).toEqual(listFaults());
  for (const word of [...triggers.map(({ usage }) => usage), "#weather", '"error"', '"disabled"']) {
    expect(help).toContain(word);
    expect(stdout).toContain(word);
  }
});
