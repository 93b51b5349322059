import type { Browser, BrowserContextOptions, Page } from "@playwright/test";
import type { Controls } from "../../../core/engine/controls.js";
import type { ScenarioDefinition } from "../../../core/scenarios/schema.js";
import type { PageRouter } from "../../../node/redirect.js";
import type { Box } from "../page/reading.js";

export interface AuditMock extends Controls {
  url: string;
  close(): Promise<void>;
}

/** It starts a mock, and is handed in, because a feature does not import the server. */
export type StartServer = (options: {
  scenarios?: Record<string, ScenarioDefinition>;
  responses?: string | string[];
  port?: number;
  speed?: number;
  logLevel: "silent";
}) => Promise<{ mock: AuditMock; router: PageRouter }>;

/** The UI under audit, and all that it takes to get to its chat. */
export interface Site {
  url: string;
  browser: Browser;
  contextOptions: BrowserContextOptions;
  sessionStorage?: [string, string][];
  setup?(page: Page): unknown;
  selectors: { input?: string; send?: string; stop?: string; open?: string; newChat?: string; followUp?: string };
  /** How long the page may take to load. */
  loadSeconds: number;
  allowWrites: boolean;
  /** The kinds of request that the page makes as it loads, or sends a message. */
  usualRequests: Set<string>;
  /** How many of each request were held back, by method and address. */
  heldBack: Map<string, number>;
  startServer: StartServer;
  responses?: string | string[];
  /** With a port, the app's server calls the mock, and nothing is redirected. */
  port?: number;
  /** What the first visit found out, so that later ones do not guess. */
  learned: {
    composer?: Box;
    /** The names of the text boxes that are not the composer. */
    otherBoxes?: string[];
    /** The look of the button that opens the chat. */
    launcher?: string;
    isInDialog?: boolean;
    reloadsAfterSetup?: boolean;
    sendsBy?: "Enter" | "button" | "ControlOrMeta+Enter";
    /** Whether the page's Content-Security-Policy has to be switched off for it to reach the mock. */
    policyBlocksMock?: boolean;
    /** Whether the question goes elsewhere in the request than in its last message. */
    asksElsewhere?: boolean;
    loadsSlowly?: boolean;
  };
}
