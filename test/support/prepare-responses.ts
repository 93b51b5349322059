import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PREPARED_FILE, prepareResponses } from "../../scripts/prepare.js";

/** Reads responses/ once with today's source, as the build does, or else each of hundreds of mocks would. */
export function setup() {
  mkdirSync(dirname(PREPARED_FILE), { recursive: true });
  writeFileSync(PREPARED_FILE, JSON.stringify(prepareResponses().files));
}
