import { test as base } from "@playwright/test";
import { ROUTES } from "./core/routes/index.js";
import { type Mock, type StartOptions, startMock } from "./library/start.js";

export { expect } from "@playwright/test";

export interface MockFixtures {
  /** This test's own mock. The page's agent requests go to it. */
  mock: Mock;
  /** Set with `test.use({ mockOptions })`. */
  mockOptions: StartOptions;
}

/**
 * Runs in the page. Playwright's own routing would either hold the stream back or refuse to send an https: request to
 * an http: mock, and a redirect would lose Authorization.
 */
function redirectFetch({ url, patterns }: { url: string; patterns: string[] }): void {
  const original = globalThis.fetch;
  const isRunInput = (body: string): boolean => {
    try {
      const input = JSON.parse(body);
      return Array.isArray(input.messages) && ["threadId", "runId", "thread_id", "run_id"].some((id) => id in input);
    } catch {
      return false;
    }
  };
  globalThis.fetch = async (input, init) => {
    const method = init?.method ?? (input instanceof Request ? input.method : "GET");
    if (method.toUpperCase() !== "POST") return original(input, init);
    const request = new Request(input, init);
    const { pathname, search } = new URL(request.url);
    const isUpload = request.headers.get("content-type")?.startsWith("multipart/");
    const body = isUpload ? "" : await request.clone().text();
    if (!patterns.some((pattern) => new RegExp(pattern).test(pathname)) && !isRunInput(body)) return original(request);
    const { headers, signal, credentials } = request;
    return original(url + pathname + search, { method, headers, body, signal, credentials });
  };
}

export const test = base.extend<MockFixtures>({
  mockOptions: [{}, { option: true }],
  mock: [
    async ({ context, mockOptions }, use, testInfo) => {
      const mock = await startMock(mockOptions);
      try {
        await context.addInitScript(redirectFetch, {
          url: mock.url,
          patterns: ROUTES.map(({ pattern }) => pattern.source),
        });
        await use(mock);
        if (testInfo.status !== testInfo.expectedStatus || testInfo.status === "failed") {
          await testInfo.attach("agui-mock journal", {
            body: JSON.stringify(mock.runs(), null, 2),
            contentType: "application/json",
          });
        }
      } finally {
        await mock.close();
      }
    },
    // A test that never names the mock must still not reach the real backend.
    { auto: true },
  ],
});
