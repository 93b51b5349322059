import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { PRECOMPILED_FILE, precompileResponses } from "../../scripts/precompile.js";

/** Reads responses/ once with today's source, as the build does, or else each of hundreds of mocks would. */
export function setup() {
  mkdirSync(dirname(PRECOMPILED_FILE), { recursive: true });
  writeFileSync(PRECOMPILED_FILE, JSON.stringify(precompileResponses().files));
}
