import type { BrowserContext } from "@playwright/test";
import { ROUTES } from "../../../core/routes/index.js";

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
    const body = await request.clone().text();
    if (!patterns.some((pattern) => new RegExp(pattern).test(pathname)) && !isRunInput(body)) return original(request);
    const { headers, credentials } = request;
    const signal = init?.signal ?? request.signal;
    return original(url + pathname + search, { method, headers, body, signal, credentials });
  };
}

/** Sends the agent requests of the context's pages to a mock. */
export async function redirect(context: BrowserContext, { url }: { url: string }): Promise<void> {
  await context.addInitScript(redirectFetch, { url, patterns: ROUTES.map(({ pattern }) => pattern.source) });
}
