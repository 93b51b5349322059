import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import express from "express";
import { findChromium } from "../scripts/chromium.js";
import { folderOf, ROOT } from "./servers.js";

const EXAMPLE = join(ROOT, "examples/assistant-ui");
const VITE = join(EXAMPLE, "node_modules/vite/bin/vite.js");

/** In bytes, for a process and all below it. Chromium's processes share most of their pages, which PSS counts once. */
function memoryOf(pid) {
  try {
    const own = Number(/^Pss: +(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))[1]) * 1024;
    const children = readdirSync(`/proc/${pid}/task`).flatMap(
      (task) => readFileSync(`/proc/${pid}/task/${task}/children`, "utf8").match(/\d+/g) ?? [],
    );
    return children.reduce((sum, child) => sum + memoryOf(child), own);
  } catch {
    // The process has just ended.
    return 0;
  }
}

async function measure(url, ...flags) {
  const began = performance.now();
  const child = spawn(process.execPath, [join(ROOT, "bin/agui-mock.js"), "audit", url, ...flags], {
    cwd: folderOf({}),
    env: { ...process.env, CHROMIUM_PATH: findChromium() },
    stdio: "ignore",
  });
  let peak = 0;
  const sampling = setInterval(() => {
    peak = Math.max(peak, memoryOf(child.pid));
  }, 500);
  const [code] = await once(child, "exit");
  clearInterval(sampling);
  if (code !== 0) throw new Error(`The audit of the assistant-ui example exited with ${code}.`);
  return { seconds: (performance.now() - began) / 1000, gigabytes: peak / 1e9 };
}

export async function audit() {
  if (!existsSync(VITE)) return [["The audit", "not measured: run npm run examples -- assistant-ui", "", false]];
  const site = folderOf({});
  execFileSync(process.execPath, [VITE, "build", "--logLevel", "error", "--outDir", site], { cwd: EXAMPLE });
  const server = express().use(express.static(site)).listen(0, "127.0.0.1");
  await once(server, "listening");
  try {
    const url = `http://127.0.0.1:${server.address().port}`;
    const help = execFileSync(process.execPath, [join(ROOT, "bin/agui-mock.js"), "audit", "--help"], {
      encoding: "utf8",
    });
    const checks = help.split("Checks, and")[1].match(/(?<=^ {2})[a-z-]+/gm);
    const [whole, one] = [await measure(url, "--only", `${checks}`), await measure(url, "--only", "error-shown")];
    const memory = whole.gigabytes > 0 ? `${whole.gigabytes.toFixed(2)} GB` : "not measured: it needs Linux";
    return [
      [
        "Every check of the audit, on the assistant-ui example",
        `${whole.seconds.toFixed(0)} s`,
        "at most 90 s",
        whole.seconds <= 90,
      ],
      ["The same, peak memory", memory, "at most 1.5 GB", whole.gigabytes > 0 && whole.gigabytes <= 1.5],
      ["An audit of one check, error-shown", `${one.seconds.toFixed(1)} s`, "at most 15 s", one.seconds <= 15],
    ];
  } finally {
    server.close();
  }
}
