import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

/** The folder of a package, whether e2e/ or the project itself has installed it. */
export function installed(name) {
  const places = createRequire(import.meta.url).resolve.paths(name);
  const folder = places.map((place) => join(place, name)).find(existsSync);
  if (!folder) throw new Error(`${name} is not installed. Run: npm run test:e2e`);
  return folder;
}
