import { pathToFileURL } from "node:url";
import { test } from "vitest";
import { folderOf } from "../../test/support/files.js";
import { copyCheckout, expectToServe, install, sh } from "../package/install.js";

test("installed from a git URL, it serves", { timeout: 600_000 }, async () => {
  const [repository, project] = [folderOf(), folderOf()];
  await copyCheckout(repository);
  const git = (...args) => sh(repository, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", ...args);
  await git("init");
  await git("add", ".");
  await git("commit", "--no-gpg-sign", "--no-verify", "-m", "A copy");
  await install(project, `git+${pathToFileURL(repository)}`);
  await expectToServe(project);
});
