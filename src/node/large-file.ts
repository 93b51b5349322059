import { once } from "node:events";
import { existsSync } from "node:fs";
import { fileError, type Problem } from "../core/data/problem.js";
import type { Precompiled } from "../core/loading/precompiled.js";
import { EVENT_LIST, type FileReading, onlyProblems, readFileStepwise } from "../core/loading/read-file.js";
import type { Known } from "../core/scenarios/build.js";
import { createScenario } from "../core/scenarios/scenario.js";
import { readStubs } from "../core/stubs/stub.js";
import { reasonOf } from "../core/text/messages.js";
import { nextRound } from "./clock.js";
import { packagePath } from "./files.js";

export interface FileTask {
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

/** Past this many characters, reading a file can take long enough to hold up requests. */
const LARGE = 16_384;
const WORKER = packagePath("dist/esm/read-worker.js");

export function isLarge({ text }: FileTask): boolean {
  return text.length > LARGE;
}

/** Reads a file without holding up requests, until `signal` ends that. Never rejects. */
export async function readLargeFile(task: FileTask, signal: AbortSignal): Promise<FileReading> {
  const { file, text } = task;
  // A parser cannot be interrupted, but a recording is read event by event.
  const isParsed = /\.(ya?ml|json)$/i.test(file) && !EVENT_LIST.test(text);
  try {
    return await (isParsed && existsSync(WORKER) ? readInWorker : readBetweenRequests)(task, signal);
  } catch (error) {
    return onlyProblems([fileError(file, `cannot be read: ${reasonOf(error)}. Shorten or split it.`)]);
  }
}

async function readBetweenRequests({ file, text, known }: FileTask, signal: AbortSignal): Promise<FileReading> {
  const work = readFileStepwise(file, text, known);
  for (let step = work.next(); ; step = work.next()) {
    if (step.done) return step.value;
    await nextRound();
    signal.throwIfAborted();
  }
}

/** There is one thread at a time, because a change of branch may bring many large files. */
let lastWorker: Promise<unknown> = Promise.resolve();

async function readInWorker(task: FileTask, signal: AbortSignal): Promise<FileReading> {
  const reply = lastWorker.then(async (): Promise<WorkerReading> => {
    signal.throwIfAborted();
    const { Worker } = await import("node:worker_threads");
    const worker = new Worker(WORKER, { workerData: task, execArgv: [] });
    const [json] = await once(worker, "message", { signal }).finally(() => void worker.terminate());
    return JSON.parse(json);
  });
  lastWorker = reply.catch(() => {});
  const { definitions, routes, problems } = await reply;
  await nextRound();
  const scenarios = definitions.map(({ name, definition }) => createScenario(name, task.file, definition));
  return { scenarios, stubs: readStubs(routes, task.file).stubs, problems };
}
