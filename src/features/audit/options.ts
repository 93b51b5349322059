import type { Page } from "@playwright/test";

export interface AuditOptions {
  /** Playwright selectors, for where the guess is wrong: the composer, Send, Stop, and the button that opens the chat. */
  input?: string;
  send?: string;
  stop?: string;
  open?: string;
  /** A file from Playwright's `storageState()`. */
  storageState?: string;
  /** It gets each fresh page, once that has loaded. */
  setup?(page: Page): unknown;
  /** For an app whose server calls the backend: the mock listens here, and nothing is redirected. */
  port?: number;
  /** Folders with the stubs that the app needs in order to start. */
  responses?: string | string[];
  /** The ids of the checks to run. Default: all. */
  only?: string | string[];
  /** The folder for `index.html` and `report.json`. Default: none is written. */
  out?: string;
  /** A file for JUnit XML. */
  junit?: string;
  /** An earlier `report.json`. Failures that it has too are marked as `known`. */
  baseline?: string;
  headed?: boolean;
}
