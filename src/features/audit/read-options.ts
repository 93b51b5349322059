import type { BrowserContextOptions } from "@playwright/test";
import * as z from "zod";
import { isRecord } from "../../core/data/json.js";
import { describeIssue, fields } from "../../core/data/validation.js";
import { didYouMean, show } from "../../core/text/messages.js";
import { readText } from "../../node/files.js";
import type { Check } from "./checks/check.js";
import { CHECKS } from "./checks/index.js";
import { AuditError, firstLineOf } from "./driver/audit-error.js";
import type { AuditOptions } from "./options.js";

const PORT = "a number from 1 to 65535";
const SECONDS = "a number of seconds, up to 3600";
const STATES = "states";
const Text = z.string().min(1, "a string that is not empty").optional();
const Texts = z.union([z.string(), z.array(z.string())], "a string or a list of strings").optional();
const Options = fields({
  input: Text,
  send: Text,
  stop: Text,
  open: Text,
  newChat: Text,
  followUp: Text,
  timeout: z.number(SECONDS).positive(SECONDS).max(3600, SECONDS).optional(),
  allowWrites: z.boolean().optional(),
  storageState: Text,
  setup: z.custom((value) => typeof value === "function", "a function").optional(),
  port: z.int(PORT).min(1, PORT).max(65_535, PORT).optional(),
  responses: Texts,
  only: Texts,
  out: Text,
  junit: Text,
  baseline: Text,
  headed: z.boolean().optional(),
});

export function checkOptions(options: AuditOptions): void {
  const [issue] = Options.safeParse(options, { reportInput: true }).error?.issues ?? [];
  if (issue) throw new AuditError(describeIssue(issue, ["options"]));
}

export function chosenBy(only: AuditOptions["only"]): { checks: readonly Check[]; hasStates: boolean } {
  if (only === undefined) return { checks: CHECKS, hasStates: true };
  const ids = [...CHECKS.map(({ id }) => id), STATES];
  const wanted: string[] = `${only}`.toLowerCase().match(/[^\s,;]+/g) ?? [""];
  const unknown = wanted.find((id) => !ids.includes(id));
  if (unknown === undefined) {
    return { checks: CHECKS.filter(({ id }) => wanted.includes(id)), hasStates: wanted.includes(STATES) };
  }
  const hint = didYouMean(unknown, ids) || ` The checks are: ${ids.join(", ")}.`;
  throw new AuditError(`--only names the check ${show(unknown)}, which does not exist.${hint}`);
}

/** The message never quotes the address, which may hold a credential. */
export function pageUrlOf(text: unknown): URL {
  const url = typeof text === "string" && URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw new AuditError("The page to audit must have an http or https URL, such as http://localhost:5173.");
}

export function readJsonFile(flag: string, path: string, advice: string): unknown {
  try {
    return JSON.parse(readText(path));
  } catch (error) {
    // A parser's message quotes the file, which may hold a credential.
    const cause = error instanceof SyntaxError ? "it is not JSON" : firstLineOf(error);
    throw new AuditError(`${flag} ${show(path)} cannot be read: ${cause}. ${advice}`);
  }
}

export function readStorageState(path: string): BrowserContextOptions["storageState"] {
  const advice = "Make one with: npx playwright open --save-storage=FILE URL";
  const state = readJsonFile("--storage-state", path, advice);
  // Playwright checks the rest when it is handed the state.
  if (isRecord(state) && ("cookies" in state || "origins" in state))
    return state as BrowserContextOptions["storageState"];
  throw new AuditError(`--storage-state ${show(path)} has neither cookies nor origins. ${advice}`);
}
