import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { codeIn, PAGES } from "../../test/docs/pages.js";
import { mockFor } from "../../test/support/mock.js";

const env = { ...process.env, POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };
const blocks = PAGES.flatMap((page) => codeIn(page, "powershell").map((code) => [page, code]));

test.each(blocks)("the PowerShell command in %s works", async (_, code) => {
  const { url } = await mockFor();
  const command = code.replaceAll("http://localhost:3000", url);
  const { stdout, stderr } = await promisify(execFile)(
    process.env.PWSH ?? "pwsh",
    ["-NoProfile", "-Command", command],
    { env },
  );
  expect([stderr, stdout]).toEqual(["", expect.stringMatching(/RUN_FINISHED|drop/)]);
});
