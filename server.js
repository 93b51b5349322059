import module from "node:module";
import { fileURLToPath } from "node:url";

module.enableCompileCache?.();
const { main } = await import("./dist/esm/cli.js");

await main(process.argv.slice(2), fileURLToPath(new URL(".env", import.meta.url)));
