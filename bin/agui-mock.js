#!/usr/bin/env node
import { main } from "../dist/esm/cli.js";

// No .env is read unasked: a frontend's own may set PORT.
await main(process.argv.slice(2));
