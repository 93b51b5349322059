import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { codeIn } from "../docs/pages.js";
import { mockFor } from "../support/mock.js";

test("the curl lines in docs/copilotkit.md run a turn and read it back", async () => {
  const { url } = await mockFor();
  const script = codeIn("docs/copilotkit.md", "sh").join("").replaceAll("http://localhost:3000", url);
  const { stdout } = await promisify(execFile)("sh", ["-ec", script]);
  expect(stdout).toMatch(/RUN_FINISHED.*\{"messages":.*get_weather/s);
});
