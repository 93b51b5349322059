import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { skippingClock } from "../../core/stream/clock.js";
import { playCovered } from "../../features/contract/examples.js";
import { GENERATOR, openApiOf } from "../../features/contract/openapi.js";
import { MARK, readmeOf } from "../../features/contract/readme.js";
import { loadMock } from "../../node/load-mock.js";
import { createLog, oneLine } from "../../node/log.js";
import { OutputError, prepareOutput } from "../../node/own-output.js";
import { type CliArgs, Failure } from "../command-line/command.js";
import { print } from "../command-line/terminal.js";
import { foldersOf } from "../settings/index.js";

const FILES = [
  { name: "README.md", mark: MARK, write: readmeOf },
  { name: "openapi.json", mark: `"x-generator": "${GENERATOR}"`, write: openApiOf },
];

export async function contract(cli: CliArgs): Promise<number> {
  const out = cli.one("out")?.value ?? "contract";
  // The seed and the clock make the same folder give the same bytes.
  const fixed = { seed: 0, clock: skippingClock(), speed: Number.POSITIVE_INFINITY, faults: [] };
  const mock = loadMock({ ...fixed, responses: foldersOf(cli), log: createLog("error") });
  try {
    await mock.store.loaded();
    for (const { name, mark } of FILES)
      prepareOutput("--out", join(out, name), {
        name: "an earlier contract",
        isOwn: (content) => content.includes(mark),
      });
    const covered = await playCovered(mock.engine);
    for (const { name, write } of FILES) writeFileSync(join(out, name), write(covered));
    const counts = `${covered.scenarios.length} scenarios, ${covered.routes.length} routes and ${covered.stubs.length} stubs`;
    print(oneLine(`Wrote ${FILES.map(({ name }) => join(out, name)).join(" and ")}: ${counts}.`));
    return 0;
  } catch (error) {
    throw error instanceof OutputError ? new Failure(error.message) : error;
  } finally {
    await mock.close();
  }
}
