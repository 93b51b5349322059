import type { Page } from "@playwright/test";

export interface AuditOptions {
  /** Playwright selectors, for where the guess is wrong: the composer, Send, Stop, and the button that opens the chat. */
  input?: string;
  send?: string;
  stop?: string;
  open?: string;
  /** Playwright selectors for the New chat button, and for an answer widget's follow-up box. */
  newChat?: string;
  followUp?: string;
  /** How many seconds the page may take to load. Default: 120. */
  timeout?: number;
  /** Lets through the requests that a guessed click or a made-up tool call sets off. */
  allowWrites?: boolean;
  /** A file from Playwright's `storageState()`. */
  storageState?: string;
  /** It gets each fresh page, once that has loaded. */
  setup?(page: Page): unknown;
  /** For an app whose server calls the backend: the mock listens here, and nothing is redirected. */
  port?: number;
  /** Folders with the stubs that the app needs in order to start. */
  responses?: string | string[];
  /** The ids of the checks to run, and `states` for the sheet of screenshots. Default: all. */
  only?: string | string[];
  /** The folder for `index.html`, `report.md` and `report.json`. Default: none is written. */
  out?: string;
  /** A file for JUnit XML. */
  junit?: string;
  /** An earlier `report.json`. Failures that it has too are marked as `known`. */
  baseline?: string;
  headed?: boolean;
}
