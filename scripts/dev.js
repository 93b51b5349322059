// `npm run dev` starts this again at every save.
import { rmSync } from "node:fs";
import { main } from "../src/cli/main.ts";
import { buildConsole } from "./build-console.js";

// This is an earlier build's reading of responses/, which would hide a change to the code that reads scenarios.
rmSync("dist/precompiled.json", { force: true });
await buildConsole();
await main(process.argv.slice(2), ".env");
