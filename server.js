import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const { main } = createRequire(import.meta.url)("./dist/cli/main.js");

await main(process.argv.slice(2), fileURLToPath(new URL(".env", import.meta.url)));
