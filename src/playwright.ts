import { test as base, type Page } from "@playwright/test";
import type { AuditOptions } from "./features/audit/options.js";
import { type AuditReport, hasNewFailure, whyIncomplete } from "./features/audit/report/report.js";
import { type Mock, type StartOptions, startServer } from "./library/start.js";
import { redirectToMock } from "./node/redirect.js";

export { expect } from "@playwright/test";
export type { AuditOptions, AuditReport };

export interface MockFixtures {
  /** This test's own mock. The page's agent requests go to it. */
  mock: Mock;
  /** Set with `test.use({ mockOptions })`. */
  mockOptions: StartOptions;
}

export const test = base.extend<MockFixtures>({
  mockOptions: [{}, { option: true }],
  mock: [
    async ({ context, mockOptions }, use, testInfo) => {
      const { mock, router } = await startServer(mockOptions);
      try {
        await redirectToMock(context, mock.url, router);
        await use(mock);
        const problems = mockOptions.strictRequests ? mock.problems() : [];
        if (problems.length > 0 || testInfo.status !== testInfo.expectedStatus || testInfo.status === "failed") {
          await testInfo.attach("agui-mock journal", {
            body: JSON.stringify(mock.runs(), null, 2),
            contentType: "application/json",
          });
          const requests = mock.requests();
          if (requests.length > 0)
            await testInfo.attach("agui-mock requests", {
              body: JSON.stringify(requests, null, 2),
              contentType: "application/json",
            });
        }
        if (problems.length > 0) {
          const lines = problems.map(({ rule, message }) => `  ${rule}: ${message}`);
          throw new Error(["agui-mock: the page sent what a real backend refuses.", ...lines].join("\n"));
        }
      } finally {
        await mock.close();
      }
    },
    // A test that never names the mock must still not reach the real backend.
    { auto: true },
  ],
});

/** Audits a chat UI, as `agui-mock audit` does. A page is left alone: the audit opens fresh tabs with its login. */
export async function audit(target: Page | string | URL, options: AuditOptions = {}): Promise<AuditReport> {
  const report = await (await import("./features/audit/audit.js")).runAudit(target, options, { startServer });
  const why = whyIncomplete(report);
  if (why !== undefined && !hasNewFailure(report)) throw new Error(why);
  return report;
}
