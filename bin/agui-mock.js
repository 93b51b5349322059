#!/usr/bin/env node
import module from "node:module";

// From Node 22 on, this keeps the compiled code of what is imported below, so the next start is quicker.
module.enableCompileCache?.();
const { main } = await import("../dist/esm/cli.js");

// No .env is read unasked: a frontend's own may set PORT.
await main(process.argv.slice(2));
