import { fileURLToPath } from "node:url";
import { main } from "./dist/esm/cli.js";

await main(process.argv.slice(2), fileURLToPath(new URL(".env", import.meta.url)));
