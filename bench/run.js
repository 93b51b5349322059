// npm run bench [-- NAME…] prints a table, and exits 1 if a target is missed. The method is in docs/performance.md.
import { availableParallelism, cpus } from "node:os";
import { audit } from "./audit.js";
import { check } from "./check.js";
import { limits } from "./limits.js";
import { scale } from "./scale.js";
import { size } from "./size.js";
import { soak } from "./soak.js";
import { startUp, streams, throughput } from "./speed.js";
import { threads } from "./threads.js";

/** Each gives rows of [measure, figure, target, whether it is met]. */
const BENCHMARKS = { throughput, streams, startUp, scale, limits, soak, threads, check, audit, size };

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown) {
  console.error(`There is no benchmark "${unknown}". The benchmarks are: ${Object.keys(BENCHMARKS).join(", ")}.`);
  process.exit(2);
}

console.log(`Node ${process.version}, ${process.platform}, ${availableParallelism()} cores of ${cpus()[0]?.model}\n`);
console.log("| Measure | Figure | Target | |\n|---|---|---|---|");
for (const name of names) {
  for (const [measure, figure, target = "", met] of await BENCHMARKS[name]()) {
    console.log(`| ${measure} | ${figure} | ${target} | ${met === undefined ? "" : met ? "met" : "**missed**"} |`);
    if (met === false) process.exitCode = 1;
  }
}
