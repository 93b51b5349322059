import { existsSync } from "node:fs";
import module from "node:module";
import { fileURLToPath } from "node:url";

module.enableCompileCache?.();
// Only a checkout has the source. There, an edit must run without a build by hand.
if (existsSync(new URL("src", import.meta.url))) await import("./scripts/build-if-stale.js");
const { main } = await import("./dist/esm/cli.js");

await main(process.argv.slice(2), fileURLToPath(new URL(".env", import.meta.url)));
