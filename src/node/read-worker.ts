// The thread that `readInWorker` starts.
import { parentPort, workerData } from "node:worker_threads";
import { readFile } from "../core/loading/read-file.js";
import type { FileTask, WorkerReading } from "./large-file.js";

const { file, text, known }: FileTask = workerData;
const { scenarios, stubs, problems } = readFile(file, text, known);
const reading: WorkerReading = {
  definitions: scenarios.flatMap(({ name, script }) => (script ? { name, definition: script.definition } : [])),
  routes: Object.fromEntries(stubs.map(({ name, replies }) => [name, replies])),
  problems,
};
// One text crosses between threads quicker than many small objects.
parentPort?.postMessage(JSON.stringify(reading));
