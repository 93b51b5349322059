import bundledFiles from "agui-mock:fixture-files";
import { formatProblem } from "../core/data/problem.js";
import { type Files, readFixtures } from "../core/fixtures/read.js";
import { fixtureTools } from "../core/fixtures/tools.js";
import type { FixtureTools } from "../core/responders/responder.js";

/** The bundled fixtures, with the user's own over them. This module loads when the first one is used. */
export function loadFixtures(ownFiles: Files, warn: (message: string) => void): FixtureTools {
  const beneath = new Map(Object.entries(bundledFiles));
  const own = readFixtures(ownFiles, beneath);
  for (const problem of own.problems) warn(`ui/${formatProblem(problem)}`);
  return fixtureTools(new Map([...readFixtures(beneath).fixtures, ...own.fixtures]));
}
