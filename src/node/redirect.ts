import type { BrowserContext, Page } from "@playwright/test";
import type { Address, Router } from "../core/engine/router.js";
import { freshIds } from "../core/text/ids.js";

/** Runs in the page, where `binding` names the function that asks the router. */
function wrapFetch({ url, binding }: { url: string; binding: string }): void {
  const original = globalThis.fetch;
  globalThis.fetch = async (input, init) => {
    const method = (init?.method ?? (input instanceof Request ? input.method : "GET")).toUpperCase();
    if (method !== "POST") return original(input, init);
    const request = new Request(input, init);
    const { pathname: path, search } = new URL(request.url);
    const isUpload = request.headers.get("content-type")?.startsWith("multipart/");
    const body = isUpload ? "" : await request.clone().text();
    if (!(await Reflect.get(globalThis, binding)({ method, path, body }))) return original(request);
    const { headers, signal, credentials } = request;
    return original(url + path + search, { method, headers, body, signal, credentials });
  };
}

/**
 * Sends the requests of a page that the router claims to the mock at `url`. Playwright's own routing would hold the
 * stream back or refuse to send an https: request to an http: mock, and an HTTP redirect would lose Authorization.
 */
export async function redirectToMock(target: BrowserContext | Page, url: string, router: Router): Promise<void> {
  const binding = freshIds("__aguiMockClaims");
  await target.exposeFunction(binding, (address: Address) => router.claims(address));
  await target.addInitScript(wrapFetch, { url, binding });
}
