import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli.js";
import { folderOf, ROOT } from "../support/files.js";

test("close returns with streams open, and leaves nothing that keeps a process alive", async () => {
  const script = `
    const { startMock } = require(${JSON.stringify(join(ROOT, "dist/cjs/index.js"))});
    (async () => {
      const mock = await startMock({ responses: "." });
      const asking = ["#pause=1", "#wait=1h", "#stall=1h #instant"].map((q) =>
        fetch(mock.url + "/orgs/a/agents/b/answer", { method: "POST", body: JSON.stringify({ q }) }).then((r) => r.text()));
      const ended = Promise.allSettled(asking);
      await mock.paused({ timeout: 30000 });
      const waiting = mock.paused({ timeout: 3600000 }).catch((error) => error.message);
      while (mock.runs().length < 3) await new Promise((resolve) => setTimeout(resolve, 10));
      await mock.close();
      console.log((await ended).map(({ status }) => status).join(), await waiting);
    })();`;
  const cwd = folderOf({ "script.cjs": script });
  expect(await cli([], { cwd, program: "script.cjs" })).toEqual({
    code: 0,
    stdout: "rejected,rejected,rejected agui-mock: the mock was closed before a run paused.\n",
    stderr: "",
  });
});
