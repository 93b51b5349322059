import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileError, type Problem } from "../core/data/problem.js";
import type { Precompiled } from "../core/loading/precompiled.js";
import { EVENT_LIST, type FileReading, type Known, onlyProblems } from "../core/loading/read-file.js";
import { createScenario } from "../core/scenarios/scenario.js";
import { readStubs } from "../core/stubs/stub.js";
import { reasonOf } from "../core/text/messages.js";
import { packagePath } from "./files.js";

export interface WorkerTask {
  file: string;
  text: string;
  known: Known;
}

/** A reading that has been checked, as plain data. */
export interface WorkerReading {
  definitions: Precompiled[];
  routes: Record<string, unknown>;
  problems: Problem[];
}

/** Past this many characters, parsing steps and checking their branches can take long enough to hold up requests. */
const LARGE = 16_384;
const WORKER = packagePath("dist/esm/read-worker.js");

export function needsWorker({ file, text }: WorkerTask): boolean {
  return text.length > LARGE && /\.(ya?ml|json)$/i.test(file) && !EVENT_LIST.test(text) && existsSync(WORKER);
}

/** Reads a file in another thread, which `signal` ends. Never rejects. */
export async function readInWorker(task: WorkerTask, signal: AbortSignal): Promise<FileReading> {
  const { file } = task;
  try {
    const { Worker } = await import("node:worker_threads");
    const worker = new Worker(WORKER, { workerData: task, execArgv: [] });
    const [json] = await once(worker, "message", { signal }).finally(() => void worker.terminate());
    const { definitions, routes, problems }: WorkerReading = JSON.parse(json);
    const scenarios = definitions.map(({ name, definition }) => createScenario(name, file, definition));
    return { scenarios, stubs: readStubs(routes, file).stubs, problems };
  } catch (error) {
    return onlyProblems([fileError(file, `cannot be read: ${reasonOf(error)}. Shorten or split it.`)]);
  }
}
