import { median, question, timeRun } from "./load.js";
import { scenarioOf, startOurs } from "./servers.js";
import { AROUND } from "./speed.js";

async function measure({ files, body = question(), deltas = 200, withStart = false }) {
  const server = await startOurs({ ...scenarioOf(deltas, 0), ...files });
  const times = [];
  for (let run = 0; run < 15; run++) times.push(await timeRun(server.url, body, deltas + AROUND));
  const { peakMb } = await server.memory();
  await server.stop();
  return { time: median(times) + (withStart ? server.startMs : 0), peakMb };
}

const CASES = {
  "1,000 scenarios against 100 (start, then a run)": (factor) => {
    const yaml = (index) =>
      `when: { keywords: [topic ${index}] }\nsteps:\n  - step: searching\n  - text: Answer ${index}.\n`;
    const files = Array.from({ length: 100 * factor }, (_, index) => [`s${index}.yaml`, yaml(index)]);
    return { files: Object.fromEntries(files), withStart: true };
  },
  "5 MB of history against 0.5": (factor) => {
    const message = (_, index) => ({
      id: `h${index}`,
      role: index % 2 ? "assistant" : "user",
      content: "word ".repeat(190),
    });
    return { body: question(Array.from({ length: 500 * factor }, message)) };
  },
  "50,000 deltas against 5,000": (factor) => ({ deltas: 5000 * factor }),
};

export async function scale() {
  const rows = [];
  for (const [name, make] of Object.entries(CASES)) {
    const [small, large] = [await measure(make(1)), await measure(make(10))];
    const [time, memory] = [large.time / small.time, large.peakMb / small.peakMb];
    const figure = `${time.toFixed(1)} times the time (${large.time.toFixed(0)} ms), ${memory.toFixed(1)} times the memory`;
    rows.push([name, figure, "at most 10 times", time <= 10 && memory <= 10]);
  }
  return rows;
}
