import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { folderOf } from "../support/files.js";
import { mockFor } from "../support/mock.js";
import { codeIn, filesOf } from "./pages.js";

test("the stub file in the manual answers its curl lines", async () => {
  const { url } = await mockFor({ responses: join(folderOf(filesOf("docs/stubs.md")), "responses") });
  const lines = codeIn("docs/stubs.md", "sh").join("").replaceAll("http://localhost:3000", url);
  const { stdout } = await promisify(execFile)("sh", ["-ec", lines]);
  expect(stdout).toMatch(/^\{"id":"t1"\}HTTP\/1.1 401.*\{"error":"expired"\}$/s);
});
