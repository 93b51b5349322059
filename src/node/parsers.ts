// A mock with no files of its own parses nothing, so these load when they are first used.
import { createRequire } from "node:module";
import type * as Parsers from "../core/data/parsers.js";

const load = createRequire(import.meta.url);

function onFirstUse<Module>(name: string): () => Module {
  let loaded: Module | undefined;
  return () => {
    loaded ??= load(name) as Module;
    return loaded;
  };
}

export const yaml: typeof Parsers.yaml = onFirstUse("yaml");
export const jsonc: typeof Parsers.jsonc = onFirstUse("jsonc-parser");
export const dotenv = onFirstUse<typeof import("dotenv")>("dotenv");
