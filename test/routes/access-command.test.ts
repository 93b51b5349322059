import { expect, test } from "vitest";
import { serving } from "../support/cli.js";
import { post, runInput } from "../support/mock.js";
import { raw } from "../support/raw.js";

const FOREIGN = "https://app.example.com";

test("--allow-origin and --allow-host open the guarded routes to those alone", async () => {
  const { url } = await serving(["--port", "0", "--allow-origin", `${FOREIGN}/`, "--allow-host", "Mock.example.com"]);
  const status = async (headers) => (await raw(`${url}/__mock/runs`, { headers })).status;
  expect(await status({ origin: FOREIGN })).toBe(200);
  expect(await status({ host: "mock.example.com:8080" })).toBe(200);
  expect(await status({ origin: `${FOREIGN}:8443` })).toBe(403);
  expect(await status({ host: "other.example.com" })).toBe(403);
});

test("credentials reach neither the log nor the journal", async () => {
  const { url, output } = await serving(["--port", "0", "--speed", "instant", "--log-level", "debug"], {
    env: { LOG_PRETTY: "false" },
  });
  const headers = { authorization: "Bearer s3cret", cookie: "id=s3cret", "x-api-key": "s3cret" };
  await (await post(`${url}/agent?key=s3cret`, runInput("Hi"), { headers })).text();
  await expect.poll(() => output.stdout).toContain("finished");
  const journal = await (await fetch(`${url}/__mock/runs`)).text();
  expect(journal).toContain("authorization");
  expect(journal + output.stdout + output.stderr).not.toContain("s3cret");
});
