#!/usr/bin/env node
import { createRequire } from "node:module";

// Importing CommonJS would first scan it for its exports.
const { main } = createRequire(import.meta.url)("../dist/cli/main.js");

// No .env is read unasked: a frontend's own may set PORT.
await main(process.argv.slice(2));
