import { setTimeout as sleep } from "node:timers/promises";

const countTimers = () => process.getActiveResourcesInfo().filter((kind) => kind === "Timeout").length;

/** How many timers keep this process alive once the short ones have fired. `expect.poll` would add its own. */
export async function lastingTimers() {
  for (let look = 0; look < 500 && countTimers() > 0; look++) await sleep(10);
  return countTimers();
}
