import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "@playwright/test";
import { show } from "../../core/text/messages.js";
import { AuditError, firstLineOf, within } from "./driver/audit-error.js";

export async function loadSetup(path: string): Promise<(page: Page) => unknown> {
  const wrong = (cause: string): AuditError =>
    new AuditError(
      `--setup ${show(path)} ${cause}. It should be a module such as: export default async (page) => { … }`,
    );
  if (!existsSync(path)) throw wrong("does not exist");
  const loading = within(15_000, import(pathToFileURL(resolve(path)).href), () => new Error("it took over 15 s"));
  const { default: setup } = await loading.catch((error: unknown) => {
    throw wrong(`does not load: ${firstLineOf(error)}`);
  });
  if (typeof setup !== "function") throw wrong("has no function as its default export");
  return setup;
}
